package org.oclvision.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.nio.file.Path;
import org.oclvision.HostImage;
import org.oclvision.PixelFormat;
import org.oclvision.opencv.ImageFiles;
import org.oclvision.testing.TestImages;
import org.testng.annotations.DataProvider;
import org.testng.annotations.Test;

public class TensorCommandsTest extends FolderTest {
  @Test(groups = "slow")
  void demoDrawsTheEdgesOfTheScene() {
    assertThat(Run.of("demo", "-o", folder.resolve("demo")).expect(0).out()).contains("FLOAT16");
    HostImage scene = ImageFiles.read(folder.resolve("demo/scene.png"));
    HostImage edges = ImageFiles.read(folder.resolve("demo/edges.png"));
    int y = scene.height() / 2;
    for (int x = 1; x < scene.width() - 1; x++) {
      double squares = 0;
      for (int c = 0; c < 3; c++) {
        squares += Math.pow(scene.sample(x + 1, y, c) - scene.sample(x - 1, y, c), 2);
        squares += Math.pow(scene.sample(x, y + 1, c) - scene.sample(x, y - 1, c), 2);
      }
      double expected = Math.max(255 - 2 * Math.sqrt(squares), 0);
      assertThat((double) edges.sample(x, y, 0)).isCloseTo(expected, within(1.0));
    }
  }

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
