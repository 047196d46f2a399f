package org.oclvision;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.oclvision.depth.Calibration;
import org.oclvision.depth.DepthRegistration;
import org.oclvision.depth.Extrinsics;
import org.oclvision.depth.FrameSize;
import org.oclvision.hog.HogDetector;
import org.oclvision.hog.HogModel;
import org.oclvision.net.Blob;
import org.oclvision.net.ModelFile;
import org.oclvision.net.Network;
import org.oclvision.net.seeded.NetText;
import org.oclvision.pose.BodyLayout;
import org.oclvision.pose.Planted;
import org.oclvision.pose.PoseEstimator;
import org.oclvision.pose.PoseOptions;
import org.oclvision.pose.planted.PlantedMaps;
import org.oclvision.tensor.Precision;
import org.oclvision.testing.ChildJvm;
import org.oclvision.testing.ProcessMemory;
import org.oclvision.testing.TestImages;
import org.oclvision.warp.Interpolation;
import org.oclvision.warp.Warp;
import org.oclvision.warp.Warper;
import org.testng.annotations.Test;

/** Mixed frames of changing size. For a long soak, run {@code SoakTest FRAMES LONGEST_SIDE}. */
public class SoakTest {
  private static final long MEBIBYTE = 1 << 20;
  private static final int FRAMES_PER_ROUND = 6;
  private static final int ROUNDS_PER_SAMPLE = 20;
  private static final PoseOptions SMALL = PoseOptions.builder().netResolution(128, 96).build();

  /** The most that was held during a stretch of frames. */
  private record Peak(long objects, long deviceBytes, long pinnedBytes, long processBytes) {
    Peak orNow(Accelerator device) throws IOException {
      ResourceUsage now = device.usage();
      return new Peak(
          Math.max(objects, now.liveObjects()),
          Math.max(deviceBytes, now.deviceBytes()),
          Math.max(pinnedBytes, now.pinnedBytes()),
          Math.max(processBytes, ProcessMemory.bytes("VmRSS")));
    }
  }

  @Test(groups = "slow")
  public void memoryLevelsOff() {
    // With a heap of fixed size, the process grows only by what is outside it.
    ChildJvm child =
        new ChildJvm(SoakTest.class)
            .option("-Xms128m")
            .option("-Xmx128m")
            .option("-XX:+AlwaysPreTouch");
    assertThat(child.run("7200", "200")).contains("level");
  }

  public static void main(String[] arguments) throws IOException {
    int rounds = Integer.parseInt(arguments[0]) / FRAMES_PER_ROUND;
    int side = Integer.parseInt(arguments[1]);
    HostImage canvas = TestImages.noise(side, side, PixelFormat.BGR8, 1);
    HostImage depth = TestImages.noise(64, 48, PixelFormat.GRAY16, 2);
    Lens lens = Lens.of(60, 60, 32, 24);
    FrameSize size = FrameSize.of(depth);
    Calibration cameras =
        Calibration.of(lens, size, lens, size, Extrinsics.ofTranslation(0.05, 0, 0));
    Random random = new Random(1);
    Peak[] halves = {new Peak(0, 0, 0, 0), new Peak(0, 0, 0, 0)};
    try (Accelerator device = Accelerator.open();
        HogDetector detector = HogDetector.create(device, HogModel.people());
        Warper warper = Warper.create(device);
        DepthRegistration registration = DepthRegistration.create(device, cameras);
        Network network = smallNetwork(device);
        PoseEstimator estimator =
            PoseEstimator.create(device, Planted.model(new PlantedMaps(BodyLayout.MPI, 128, 96)))) {
      for (int round = 0; round < rounds; round++) {
        HostImage image = canvas.region(0, 0, random.nextInt(64, side), random.nextInt(128, side));
        Warp turn = Warp.rotateToFit(round).interpolation(Interpolation.CUBIC);
        List<CompletableFuture<?>> inFlight =
            List.of(
                detector.detectAsync(image),
                warper.applyAsync(turn, image),
                registration.registerAsync(depth));
        infer(device, network, image.width() / 4, image.height() / 4);
        estimator.estimate(image, SMALL);
        try (DeviceImage uploaded = device.upload(image)) {
          warper.apply(turn, uploaded).close();
        }
        inFlight.forEach(CompletableFuture::join);
        if (round % ROUNDS_PER_SAMPLE == 0) {
          halves[2 * round / rounds] = halves[2 * round / rounds].orNow(device);
        }
      }
    }
    System.out.println("first half: " + halves[0] + "\nsecond half: " + halves[1]);
    assertThat(halves[1].objects).isLessThan(halves[0].objects + 32);
    assertThat(halves[1].deviceBytes).isLessThan(halves[0].deviceBytes * 11 / 10 + 8 * MEBIBYTE);
    assertThat(halves[1].pinnedBytes).isLessThan(halves[0].pinnedBytes * 11 / 10 + 8 * MEBIBYTE);
    assertThat(halves[1].processBytes).isLessThan(halves[0].processBytes + 48 * MEBIBYTE);
    System.out.println("level");
  }

  private static Network smallNetwork(Accelerator device) {
    NetText net = new NetText();
    net.convolve(
        "second", net.convolve("first", net.input("image", List.of(1, 3, 8, 8)), 16, 3), 16, 3);
    return Network.create(device, ModelFile.seeded(net).read(), Precision.FLOAT32);
  }

  private static void infer(Accelerator device, Network network, int width, int height) {
    try (Blob input = Blob.upload(device, new float[3 * width * height], 1, 3, height, width);
        var outputs = network.forward(input)) {
      assertThat(outputs.blob().toArray().length).isEqualTo(16 * width * height);
    }
  }
}
