package org.oclvision.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import org.oclvision.HostImage;
import org.oclvision.PixelFormat;
import org.oclvision.cli.scenes.StreetScene;
import org.oclvision.net.seeded.NetText;
import org.oclvision.net.seeded.SeededWeights;
import org.oclvision.opencv.ImageFiles;
import org.oclvision.pose.BodyLayout;
import org.oclvision.pose.planted.PlantedMaps;
import org.oclvision.pose.planted.PlantedModel;
import org.oclvision.pose.planted.Skeletons;
import org.oclvision.testing.TestDevices;
import org.oclvision.testing.TestImages;
import org.testng.annotations.DataProvider;
import org.testng.annotations.Test;

public class CompileTest extends FolderTest {
  @Test
  void detectionFromABinaryGivesTheSameLines() {
    Path binary = compiled("hog", "--channels", 3);
    Path photo = photo();
    assertThat(Run.of("detect", photo, "--binary", binary).expect(0).out())
        .isEqualTo(Run.of("detect", photo).expect(0).out())
        .contains("score");
    Path clip = TestVideos.write(folder.resolve("clip.mp4"), frame -> ImageFiles.read(photo), 0);
    assertThat(Run.of("detect", clip, "--binary", binary).expect(0).out()).contains("score");
    assertThat(Run.of("detect", photo, "--binary", binary, "--no-gamma").expect(1).err())
        .contains(binary.toString(), "another geometry");
  }

  @Test
  void theBinaryIsTheScoringDevicesWhenThereIsOne() {
    Path binary = compiled("scoring");
    int device = TestDevices.best().device().index();
    Path photo = photo();
    Run split =
        Run.of("detect", photo, "--scoring-device", device, "--binary", binary, "--timings");
    assertThat(split.expect(0).err()).contains("Scoring device", "blocks", "score");
    assertThat(withoutScores(split)).isEqualTo(withoutScores(Run.of("detect", photo)));
  }

  @DataProvider
  Object[][] warps() {
    return new Object[][] {
      {"affine", List.of("--rotate 10", "--rotate 180")},
      {"resize", List.of("--resize 17x9", "--resize 10x10", "--resize 41x41 --border wrap")}
    };
  }

  @Test(dataProvider = "warps")
  void aWarpFromABinaryGivesTheSameFile(String mapping, List<String> uses) {
    Path binary = compiled("warp", "--channels", 1, "--samples", "float32", "--mapping", mapping);
    Path floats = folder.resolve("floats.tif");
    ImageFiles.write(floats, TestImages.noise(30, 30, PixelFormat.GRAY_FLOAT, 1));
    Path ahead = folder.resolve("ahead.tif");
    Path usual = folder.resolve("usual.tif");
    for (String use : uses) {
      Object[] words = use.split(" ");
      Run.of("warp", floats, "-o", ahead, "--binary", binary, words).expect(0);
      Run.of("warp", floats, "-o", usual, words).expect(0);
      assertThat(ahead).as(use).hasSameBinaryContentAs(usual);
    }
  }

  @Test
  void aNetworkRunsFromItsBinary() throws IOException {
    NetText net = new NetText();
    net.layer("squashed", "Sigmoid", "", List.of(net.input("data", List.of(1, 3, 260, 240))));
    Path layers = Files.writeString(folder.resolve("net.prototxt"), net.toString());
    Path weights = folder.resolve("net.caffemodel");
    SeededWeights.write(layers, weights, 1);
    Path binary = compiled("net", "--model", weights, "--prototxt", layers);
    List<Object> infer = List.of("infer", "--model", weights, "--prototxt", layers);
    Path ahead = folder.resolve("ahead.npy");
    Path usual = folder.resolve("usual.npy");
    Run.of(infer, "--input", photo(), "-o", ahead, "--binary", binary).expect(0);
    Run.of(infer, "--input", photo(), "-o", usual).expect(0);
    assertThat(ahead).hasSameBinaryContentAs(usual);
  }

  @Test(groups = "slow")
  void poseRunsFromItsBinary() throws IOException {
    Path layers = folder.resolve("pose.prototxt");
    Path weights = folder.resolve("pose.caffemodel");
    var person = Skeletons.standing(BodyLayout.COCO, 150, 30, 300, new SplittableRandom(1));
    PlantedMaps maps = new PlantedMaps(BodyLayout.COCO, 368, 368).plant(List.of(person));
    PlantedModel.write(PlantedModel.smallestNet(57), maps, layers, weights);
    Path photo = folder.resolve("square.png");
    ImageFiles.write(photo, HostImage.allocate(400, 400, PixelFormat.BGR8));
    Path binary = compiled("pose", "--model", weights, "--prototxt", layers, "--size", 400);
    List<Object> pose = List.of("pose", photo, "--model", weights, "--prototxt", layers);
    assertThat(Run.of(pose, "--binary", binary).expect(0).out())
        .isEqualTo(Run.of(pose).expect(0).out())
        .contains("nose");
  }

  @DataProvider
  Object[][] programCounts() {
    return new Object[][] {
      {"hog", 3},
      {"yuv", 1},
      {"scoring --detector daimler", 1},
      {"depth", 4},
      {"tensor", TestDevices.best().device().hasImages() ? 5 : 3},
      {"warp --channels 4 --mapping affine,perspective,undistort,remap", 4},
      {"warp --samples uint16,float32 --interpolation cubic,area", 10}
    };
  }

  @Test(dataProvider = "programCounts")
  void writesEachProgramsSourceAndOptions(String words, int count) throws IOException {
    Path sources = folder.resolve("for aoc");
    Run run = Run.of("compile", "--source", sources, words.split(" ")).expect(0);
    assertThat(run.out().lines()).hasSize(count);
    for (String file : run.out().lines().toList()) {
      assertThat(Files.readString(Path.of(file)))
          .contains("kernel void oclvision_")
          .doesNotContain("#include");
      assertThat(Path.of(file.replaceFirst("cl$", "options"))).content().contains("-cl-std=CL1.2");
    }
  }

  @Test
  void wrongUsageWritesNothing() {
    Path file = folder.resolve("out.bin");
    assertThat(Run.of("compile", "hog").expect(2).err()).contains("-o FILE");
    assertThat(Run.of("compile", "net", "-o", file).expect(2).err()).contains("--model");
    Run.of("compile", "sift", "-o", file).expect(2);
    Run.of("compile", "hog", "--channels", 7, "-o", file).expect(2);
    assertThat(folder.path()).isEmptyDirectory();
  }

  private Path compiled(Object... arguments) {
    Path file = folder.resolve("kernels.bin");
    Run.of("compile", "-o", file, arguments).expect(0);
    return file;
  }

  private static String withoutScores(Run run) {
    return run.expect(0).out().replaceAll("\"score\":[^}]*", "");
  }

  private Path photo() {
    Path file = folder.resolve("person.png");
    ImageFiles.write(file, StreetScene.draw(240, 500).region(0, 180, 240, 260));
    return file;
  }
}
