package org.oclvision.depth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.oclvision.depth.Rigs.SMALL;
import static org.oclvision.depth.Rigs.values;

import java.util.Arrays;
import org.oclvision.Accelerator;
import org.oclvision.HostImage;
import org.oclvision.Lens;
import org.oclvision.NoDeviceException;
import org.oclvision.PinnedImage;
import org.oclvision.PixelFormat;
import org.oclvision.Schedule;
import org.oclvision.StageTimings;
import org.oclvision.testing.ChildJvm;
import org.oclvision.testing.TestDevices;
import org.testng.annotations.Test;

/** What people have reported against other implementations. */
public class PublicReportsTest {
  private static final HostImage STRIP_BEFORE_WALL =
      Rigs.frame(SMALL, (x, y) -> x >= 4 && x <= 7 ? 500 : 2000);

  /** code-iai/iai_kinect2#182. */
  @Test(dataProvider = "schedules", dataProviderClass = TestDevices.class)
  public void aWallBehindTheColourCameraIsNotSeen(Schedule schedule) {
    assertThat(values(Rigs.register(schedule, Rigs.small(0, 0, -0.888), Rigs.wall(SMALL, 600))))
        .containsOnly(0);
  }

  /** ros-perception/image_pipeline#265. */
  @Test(dataProvider = "schedules", dataProviderClass = TestDevices.class)
  public void aLargerOutputHasNoGridOfHoles(Schedule schedule) {
    Calibration rig =
        Calibration.of(
            Rigs.SMALL_LENS,
            SMALL,
            Lens.of(40, 40, 16, 12),
            new FrameSize(32, 24),
            Rigs.SAME_PLACE);
    HostImage registered = Rigs.register(schedule, rig, Rigs.wall(SMALL, 1000));
    assertThat(values(registered.region(0, 0, 31, 23))).containsOnly(1000);
  }

  /** opencv/opencv_contrib#3761. */
  @Test(dataProvider = "schedules", dataProviderClass = TestDevices.class)
  public void depthMayBeLargerThanTheOutput(Schedule schedule) {
    FrameSize large = new FrameSize(1000, 1000);
    Calibration rig =
        Calibration.of(
            Lens.of(100, 100, 500, 500),
            large,
            Lens.of(100, 100, 300, 300),
            new FrameSize(600, 600),
            Rigs.SAME_PLACE);
    int[] registered = values(Rigs.register(schedule, rig, Rigs.wall(large, 1000)));
    assertThat(Arrays.stream(registered).filter(value -> value == 1000).count()).isEqualTo(360_000);
  }

  /** microsoft/Azure-Kinect-Sensor-SDK#762. */
  @Test(dataProvider = "schedules", dataProviderClass = TestDevices.class)
  public void hiddenPixelsGetNoColour(Schedule schedule) {
    HostImage color = HostImage.allocate(16, 12, PixelFormat.GRAY8);
    for (int i = 0; i < SMALL.pixels(); i++) {
      color.buffer().put(i, (byte) (100 + i % 16));
    }
    try (DepthRegistration registration =
        DepthRegistration.create(TestDevices.with(schedule), Rigs.small(0.1, 0, 0))) {
      int[] row = {0, 2000, 2000, 2000, 2000, 0, 0, 0, 500, 500, 500, 500, 2000, 2000, 2000, 2000};
      assertThat(values(registration.register(STRIP_BEFORE_WALL)))
          .isEqualTo(values(Rigs.frame(SMALL, (x, y) -> row[x])));

      HostImage painted = registration.colorToDepth(STRIP_BEFORE_WALL, color);
      int[] grey = {101, 102, 103, 104, 108, 109, 110, 111, 0, 0, 0, 112, 113, 114, 115, 0};
      for (int i = 0; i < SMALL.pixels(); i++) {
        byte value = (byte) grey[i % 16];
        assertThat(painted.region(i % 16, i / 16, 1, 1).toByteArray())
            .as("pixel %s", i)
            .containsExactly(value, value, value, value == 0 ? 0 : (byte) 255);
      }
    }
  }

  /** microsoft/Azure-Kinect-Sensor-SDK#840; RealFramesTest repeats it on a real frame. */
  @Test(dataProvider = "schedules", dataProviderClass = TestDevices.class)
  public void aFrameAlwaysGivesTheSameBytes(Schedule schedule) {
    Calibration rig = Rigs.kinectLike();
    Scene scene = Scene.sphere(0, 0, 0.5, 0.1).and(Scene.plane(2, 0.3, 0));
    HostImage depth = Rigs.measure(scene, rig, PixelFormat.GRAY16);
    Rigs.assertRepeatable(schedule, rig, depth);
  }

  /** realsenseai/librealsense#2257. The time itself is the benchmark's to judge. */
  @Test(dataProvider = "schedules", dataProviderClass = TestDevices.class)
  public void aFullHdFrameIsTwoKernelsAndNoAllocation(Schedule schedule) {
    Accelerator device = TestDevices.with(schedule);
    FrameSize kinect = new FrameSize(512, 424);
    Calibration rig =
        Calibration.of(
            Lens.of(365, 365, 256, 212),
            kinect,
            Lens.of(1060, 1060, 960, 540),
            new FrameSize(1920, 1080),
            Extrinsics.ofTranslation(-0.05, 0, 0));
    long before = device.usage().deviceBytes();
    try (DepthRegistration registration = DepthRegistration.create(device, rig);
        PinnedImage registered = device.allocatePinned(1920, 1080, PixelFormat.GRAY16)) {
      HostImage depth = Rigs.wall(kinect, 1500);
      registration.register(depth, registered);
      assertThat(device.usage().deviceBytes() - before).isLessThan(16L * 1920 * 1080);
      long allocations = device.usage().allocations();
      StageTimings timings = device.time(() -> registration.register(depth, registered));
      assertThat(device.usage().allocations()).isEqualTo(allocations);
      assertThat(timings.stages().keySet())
          .contains("project", "resolve")
          .isSubsetOf("upload", "project", "resolve", "download");
    }
  }

  /** microsoft/Azure-Kinect-Sensor-SDK#260. */
  @Test(dataProvider = "schedules", dataProviderClass = TestDevices.class)
  public void labelsTravelWithTheDepth(Schedule schedule) {
    HostImage labels = HostImage.allocate(16, 12, PixelFormat.GRAY8);
    int[] depths = values(STRIP_BEFORE_WALL);
    for (int i = 0; i < depths.length; i++) {
      labels.buffer().put(i, (byte) (depths[i] == 500 ? 7 : 1));
    }
    HostImage registered = HostImage.allocate(16, 12, PixelFormat.GRAY16);
    HostImage carried = HostImage.allocate(16, 12, PixelFormat.GRAY8);
    try (DepthRegistration registration =
        DepthRegistration.create(TestDevices.with(schedule), Rigs.small(0.1, 0, 0))) {
      registration.registerWithLabels(STRIP_BEFORE_WALL, labels, 255, registered, carried);
    }
    assertThat(values(carried))
        .contains(1, 7, 255)
        .isEqualTo(
            Arrays.stream(values(registered))
                .map(z -> z == 500 ? 7 : z == 2000 ? 1 : 255)
                .toArray());
  }

  /** code-iai/iai_kinect2#458. */
  @Test
  public void withoutADriverTheMessageSaysWhatToInstall() {
    String output = new ChildJvm(WithoutADriver.class).runWithoutDrivers();
    assertThat(output).containsIgnoringCase("driver").containsIgnoringCase("install");
  }

  /** Prints why no device opens. */
  public static final class WithoutADriver {
    private WithoutADriver() {}

    public static void main(String[] arguments) {
      try {
        Accelerator.open().close();
      } catch (NoDeviceException e) {
        System.out.println(e.getMessage());
      }
    }
  }
}
