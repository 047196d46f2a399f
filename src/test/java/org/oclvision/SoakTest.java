package org.oclvision;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.oclvision.depth.Calibration;
import org.oclvision.depth.DepthRegistration;
import org.oclvision.depth.Extrinsics;
import org.oclvision.depth.FrameSize;
import org.oclvision.hog.HogDetector;
import org.oclvision.hog.HogModel;
import org.oclvision.net.Blob;
import org.oclvision.net.Network;
import org.oclvision.net.seeded.NetText;
import org.oclvision.net.seeded.SeededWeights;
import org.oclvision.testing.ChildJvm;
import org.oclvision.testing.ProcessMemory;
import org.oclvision.testing.TestImages;
import org.oclvision.testing.TextFiles;
import org.oclvision.warp.Interpolation;
import org.oclvision.warp.Warp;
import org.oclvision.warp.Warper;
import org.testng.annotations.Test;

/** Mixed frames of changing size. {@code -Doclvision.frames=100000} makes it a long soak. */
public class SoakTest {
  private static final long MEBIBYTE = 1 << 20;

  @Test(groups = "slow")
  public void memoryLevelsOff() {
    // With a heap of fixed size, the process grows only by what is outside it.
    ChildJvm child =
        new ChildJvm(SoakTest.class)
            .option("-Xms128m")
            .option("-Xmx128m")
            .option("-XX:+AlwaysPreTouch");
    assertThat(child.run(System.getProperty("oclvision.frames", "8000"))).contains("level");
  }

  public static void main(String[] arguments) throws IOException {
    int frames = Integer.parseInt(arguments[0]);
    HostImage canvas = TestImages.noise(200, 200, PixelFormat.BGR8, 1);
    HostImage depth = TestImages.noise(64, 48, PixelFormat.GRAY16, 2);
    Lens lens = Lens.of(60, 60, 32, 24);
    FrameSize size = FrameSize.of(depth);
    Calibration cameras =
        Calibration.of(lens, size, lens, size, Extrinsics.ofTranslation(0.05, 0, 0));
    Random random = new Random(1);
    try (Accelerator device = Accelerator.open();
        HogDetector detector = HogDetector.create(device, HogModel.people());
        Warper warper = Warper.create(device);
        DepthRegistration registration = DepthRegistration.create(device, cameras);
        Network network = smallNetwork(device)) {
      ResourceUsage usageHalfway = device.usage();
      long residentHalfway = 0;
      for (int frame = 0; frame < frames; frame++) {
        int width = random.nextInt(64, 200);
        int height = random.nextInt(128, 200);
        HostImage image = canvas.region(0, 0, width, height);
        switch (frame % 4) {
          case 0 -> detector.detect(image);
          case 1 -> warper.apply(Warp.rotateToFit(frame).interpolation(Interpolation.CUBIC), image);
          case 2 -> infer(device, network, width / 4, height / 4);
          default -> registration.register(depth);
        }
        if (frame == frames / 2) {
          usageHalfway = device.usage();
          residentHalfway = ProcessMemory.bytes("VmRSS");
        }
      }
      assertThat(device.usage().liveObjects()).isLessThan(usageHalfway.liveObjects() + 32);
      assertThat(device.usage().deviceBytes())
          .isLessThan(usageHalfway.deviceBytes() + 8 * MEBIBYTE);
      assertThat(ProcessMemory.bytes("VmRSS")).isLessThan(residentHalfway + 48 * MEBIBYTE);
    }
    System.out.println("level");
  }

  private static Network smallNetwork(Accelerator device) {
    NetText net = new NetText();
    net.convolve(
        "second", net.convolve("first", net.input("image", List.of(1, 3, 8, 8)), 16, 3), 16, 3);
    Path prototxt = TextFiles.write(net.toString());
    Path weights = TextFiles.write(new byte[0], ".caffemodel");
    SeededWeights.write(prototxt, weights, 1);
    return Network.load(device, prototxt, weights);
  }

  private static void infer(Accelerator device, Network network, int width, int height) {
    try (Blob input = Blob.upload(device, new float[3 * width * height], 1, 3, height, width);
        var outputs = network.forward(input)) {
      assertThat(outputs.blob().toArray().length).isEqualTo(16 * width * height);
    }
  }
}
