package org.oclvision.depth;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import org.oclvision.HostImage;
import org.oclvision.Lens;
import org.oclvision.PixelFormat;
import org.oclvision.Schedule;
import org.oclvision.testing.Oclgrind;
import org.oclvision.testing.TestDevices;
import org.oclvision.testing.TestImages;
import org.testng.annotations.Test;

/** The kernels have no races and stay inside their buffers. */
public class DepthOclgrindTest {
  /** More than one work-group each way, and no multiple of one. */
  private static final FrameSize OUTPUT = new FrameSize(37, 19);

  @Test(groups = "slow", dataProvider = "schedules", dataProviderClass = Oclgrind.class)
  public void theSimulatorFindsNothing(Schedule schedule) {
    for (String depthType : List.of("16-bit", "float")) {
      Oclgrind.assertRanEveryKernel(
          Oclgrind.runWithoutInlining(schedule, DepthOclgrindTest.class, depthType), "depth");
    }
  }

  /** A near sphere slides over the wall, so samples collide, leave the image and are split. */
  public static void main(String[] arguments) {
    Calibration rig =
        Calibration.of(
            Lens.of(20, 20, 8, 6, 0.1, -0.2, 0.01, 0.003, 0.05),
            Rigs.SMALL,
            Lens.of(45, 45, 18, 9, 0.05, 0.02, 0, 0),
            OUTPUT,
            Rigs.turned(0, 1, 3, 10, 0.06, 0.01, -0.25));
    PixelFormat format = arguments[0].equals("float") ? PixelFormat.GRAY_FLOAT : PixelFormat.GRAY16;
    HostImage depth =
        Rigs.measure(Scene.sphere(-0.05, 0, 0.6, 0.12).and(Scene.plane(2, 0.1, 0)), rig, format);
    HostImage color = TestImages.noise(OUTPUT.width(), OUTPUT.height(), PixelFormat.BGR8, 1);
    RegistrationOptions options = RegistrationOptions.builder().edgeLimit(0.05).build();
    try (DepthRegistration registration =
        DepthRegistration.create(TestDevices.best(), rig, options)) {
      HostImage registered = registration.register(depth);
      assertThat(Arrays.stream(Rigs.metres(registered)).map(Math::rint).toArray()).contains(0, 2);
      assertThat(Arrays.stream(Rigs.metres(registered)).filter(z -> z > 0 && z < 0.4).count())
          .isGreaterThan(100);

      HostImage again = HostImage.allocate(OUTPUT.width(), OUTPUT.height(), format);
      HostImage carried = HostImage.allocate(OUTPUT.width(), OUTPUT.height(), PixelFormat.GRAY16);
      registration.registerWithLabels(depth, Rigs.wall(Rigs.SMALL, 7), 0, again, carried);
      assertThat(again.toByteArray()).isEqualTo(registered.toByteArray());
      assertThat(Rigs.values(carried)).containsOnly(0, 7);
      assertThat(registration.colorToDepth(depth, color).toByteArray()).contains(255);
      assertThat(registration.pointCloud(registered, color).size()).isGreaterThan(200);
    }
  }
}
