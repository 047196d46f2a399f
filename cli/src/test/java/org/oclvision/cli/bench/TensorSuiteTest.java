package org.oclvision.cli.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.oclvision.PixelFormat;
import org.oclvision.cli.FolderTest;
import org.oclvision.cli.Run;
import org.oclvision.opencv.ImageFiles;
import org.oclvision.testing.TestImages;
import org.testng.annotations.DataProvider;
import org.testng.annotations.Test;

public class TensorSuiteTest extends FolderTest {
  @DataProvider
  Object[] formats() {
    return new Object[] {PixelFormat.BGRA8, PixelFormat.GRAY16};
  }

  @Test(groups = "slow", dataProvider = "formats")
  void benchTimesEveryPhaseAndChecksTheResults(PixelFormat format) {
    Path image = folder.resolve("noise.png");
    ImageFiles.write(image, TestImages.noise(33, 21, format, 1));
    String out =
        Run.of("bench", "tensor", "--image", image, "--repeat=1", "--seconds=0").expect(0).out();
    assertThat(out)
        .containsSubsequence("from source", "N=2 C=8 H=3 W=4", "upload", "kernel", "download")
        .contains("FLOAT16", "in a buffer", "33x21", "Agrees: with OpenCV CPU");
    assertThat(out.lines().filter(line -> line.contains("Agrees: "))).hasSize(5);
  }
}
