package org.oclvision.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.oclvision.HostImage;
import org.oclvision.PixelFormat;
import org.oclvision.SampleType;
import org.oclvision.opencv.ImageFiles;
import org.oclvision.testing.TestImages;
import org.testng.annotations.Test;

public class WarpTest extends FolderTest {
  @Test
  void keepsDepthAndAlpha() {
    HostImage image = TestImages.noise(40, 30, PixelFormat.of(4, SampleType.UINT16), 1);
    Path input = saved("deep.png", image);
    Path output = folder.resolve("moved.png");
    Run.of(
            "warp",
            input,
            "-o",
            output,
            "--matrix",
            "1,0,-5,0,1,2",
            "--size=35x32",
            "--fill=1,2,3,400")
        .expect(0);

    HostImage moved = ImageFiles.read(output);
    assertThat(moved.region(0, 2, 35, 30).toShortArray())
        .isEqualTo(image.region(5, 0, 35, 30).toShortArray());
    assertThat(moved.region(9, 0, 1, 1).toShortArray()).containsExactly(1, 2, 3, 400);
    assertThat(Run.of("warp", input, "-o", folder.resolve("a.jpg"), "--rotate=1").expect(1).err())
        .contains("a.jpg");
  }

  @Test
  void turnsAsExifSaysBeforeItWarps() throws IOException {
    Path upright = saved("plain.jpg", TestImages.noise(48, 32, PixelFormat.BGR8, 2));
    String jpeg = Files.readString(upright, ISO_8859_1);
    String clockwise = "\377\341\0\42Exif\0\0MM\0*\0\0\0\10\0\1\1\22\0\3\0\0\0\1\0\6\0\0\0\0\0\0";
    Path tagged = folder.resolve("tagged.jpg");
    Files.writeString(tagged, jpeg.substring(0, 2) + clockwise + jpeg.substring(2), ISO_8859_1);
    Path output = folder.resolve("back.png");

    Run.of("warp", tagged, "-o", output, "--rotate", 90, "--fit").expect(0);
    assertThat(ImageFiles.read(output).toByteArray())
        .isEqualTo(ImageFiles.read(upright).toByteArray());
  }

  @Test
  void refusesWrongUsageAndWritesNothing() {
    Path input = saved("in.png", TestImages.noise(8, 8, PixelFormat.BGR8, 3));
    Path output = folder.resolve("out.png");
    for (String options :
        List.of(
            "--border=wrap",
            "--rotate=1 --resize=4",
            "--matrix=1,2,3,2,4,6",
            "--matrix=1,0,0",
            "--rotate=NaN",
            "--rotate=1 --interpolation=area",
            "--rotate=1 --border=wrap --fill=3",
            "--resize=4 --fit",
            "--rotate=1 --size=0x4")) {
      Run.of("warp", input, "-o", output, options.split(" ")).expect(2);
    }
    assertThat(Run.of("warp", input, "-o", input, "--rotate=1").expect(2).err())
        .contains("would be overwritten");
    assertThat(
            Run.of("warp", folder.resolve("absent.png"), "-o", output, "--rotate=1")
                .expect(1)
                .err())
        .contains("absent.png: no such file")
        .doesNotContain("Exception");
    assertThat(output).doesNotExist();
  }

  @Test(groups = "slow")
  void benchTimesEveryPhaseAndSavesTheTiffs() {
    Path input = saved("in.png", TestImages.noise(90, 70, PixelFormat.BGR8, 4));
    Path tiffs = folder.resolve("tiffs");
    Run run =
        Run.of(
            "bench",
            "warp",
            "--image",
            input,
            "--repeat=2",
            "--seconds=0",
            "--chain=3",
            "--save",
            tiffs);
    assertThat(run.expect(0).out())
        .contains(": load", ": first upload", ": 3 chained", ": save", "NPP", "Agrees: oclvision")
        .contains("OpenCV on OpenCL 0");
    assertThat(ImageFiles.read(tiffs.resolve("oclvision-on-OpenCL-0.tif")).width()).isEqualTo(90);
  }

  private Path saved(String name, HostImage image) {
    ImageFiles.write(folder.resolve(name), image);
    return folder.resolve(name);
  }
}
