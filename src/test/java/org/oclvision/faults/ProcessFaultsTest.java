package org.oclvision.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.oclvision.Accelerator;
import org.oclvision.DeviceImage;
import org.oclvision.HostImage;
import org.oclvision.PixelFormat;
import org.oclvision.hog.Detection;
import org.oclvision.hog.Grouping;
import org.oclvision.hog.HogDetector;
import org.oclvision.hog.HogModel;
import org.oclvision.hog.HogSearch;
import org.oclvision.internal.UserFiles;
import org.oclvision.testing.ChildJvm;
import org.oclvision.testing.Concurrently;
import org.oclvision.testing.TempFolder;
import org.oclvision.testing.TestImages;
import org.oclvision.warp.Interpolation;
import org.oclvision.warp.Warper;
import org.testng.annotations.DataProvider;
import org.testng.annotations.Test;

/** What would take a whole JVM down, or needs several, each in a child. */
public class ProcessFaultsTest {

  @Test
  public void aProcessThatDiesWhileWritingLeavesTheOldFile() throws IOException {
    try (TempFolder folder = new TempFolder()) {
      Path file = Files.writeString(folder.resolve("result.json"), "old");
      assertThat(child("die writing", file)).contains("half written");
      assertThat(file).hasContent("old");
    }
  }

  @DataProvider
  static Object[] endings() {
    return new Object[] {"System.exit", "return"};
  }

  @Test(groups = "slow", dataProvider = "endings")
  public void aProcessEndsCleanlyWithWorkQueued(String ending) {
    assertThat(child("exit", ending)).contains("queued");
  }

  @Test(groups = "slow")
  public void sixteenThreadsShareOneDetector() {
    assertThat(child("share", "")).contains("all equal");
  }

  private static String child(String fault, Object argument) {
    return new ChildJvm(ProcessFaultsTest.class).run(fault, argument.toString());
  }

  public static void main(String[] arguments) throws IOException {
    switch (arguments[0]) {
      case "die writing" -> dieWriting(Path.of(arguments[1]));
      case "exit" -> exitWithWorkQueued(arguments[1]);
      default -> shareDetector();
    }
  }

  private static void dieWriting(Path file) throws IOException {
    UserFiles.writeAtomically(
        file,
        out -> {
          out.write(new byte[100_000]);
          out.flush();
          System.out.println("half written");
          Runtime.getRuntime().halt(0);
        });
  }

  private static void exitWithWorkQueued(String ending) {
    List<Workload> workloads =
        Stream.of(Feature.values()).map(feature -> feature.open(Accelerator.open())).toList();
    Accelerator device = Accelerator.open();
    Warper warper = Warper.create(device);
    DeviceImage from = device.upload(TestImages.noise(1920, 1080, PixelFormat.BGR8, 1));
    DeviceImage to = device.allocate(1920, 1080, PixelFormat.BGR8);
    for (int degrees = 0; degrees < 100; degrees++) {
      warper.rotate(from, degrees, Interpolation.CUBIC, to);
    }
    // These frames will be building their programs, or waiting for the device.
    List<CompletableFuture<Integer>> frames =
        workloads.stream()
            .flatMap(it -> Stream.of(it.start(Feature.FRAME), it.start(Feature.FRAME)))
            .toList();
    System.out.println("queued " + frames.size() + " frames");
    if (ending.equals("System.exit")) {
      System.exit(0);
    }
  }

  private static void shareDetector() {
    HogSearch everything = HogSearch.builder().threshold(-10).grouping(Grouping.none()).build();
    try (Accelerator device = Accelerator.open();
        HogDetector detector = HogDetector.create(device, HogModel.people())) {
      List<HostImage> images =
          Stream.of(0, 1, 2, 3)
              .map(i -> TestImages.noise(120 + 17 * i, 190, PixelFormat.BGR8, i))
              .toList();
      List<List<Detection>> expected =
          images.stream().map(image -> detector.detect(image, everything)).toList();
      assertThat(expected).noneMatch(List::isEmpty);
      Concurrently.run(
          16,
          thread -> {
            for (int frame = thread; frame < thread + 20; frame++) {
              assertThat(detector.detect(images.get(frame % 4), everything))
                  .isEqualTo(expected.get(frame % 4));
            }
          });
    }
    System.out.println("all equal");
  }
}
