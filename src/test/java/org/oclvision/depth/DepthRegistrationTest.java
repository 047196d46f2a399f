package org.oclvision.depth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.oclvision.PixelFormat.GRAY16;
import static org.oclvision.PixelFormat.GRAY_FLOAT;
import static org.oclvision.depth.Rigs.SMALL;
import static org.oclvision.depth.Rigs.register;
import static org.oclvision.depth.Rigs.values;
import static org.oclvision.depth.Rigs.wall;

import java.util.Arrays;
import java.util.Random;
import org.oclvision.Accelerator;
import org.oclvision.AcceleratorOptions;
import org.oclvision.DeviceImage;
import org.oclvision.HostImage;
import org.oclvision.Lens;
import org.oclvision.PixelFormat;
import org.oclvision.Schedule;
import org.oclvision.testing.Concurrently;
import org.oclvision.testing.TestDevices;
import org.oclvision.testing.TestImages;
import org.testng.annotations.Test;

@Test(dataProvider = "schedules", dataProviderClass = TestDevices.class)
public class DepthRegistrationTest {
  private static final Calibration IDENTITY = Rigs.small(0, 0, 0);

  public void identityReturnsAnyImageUnchanged(Schedule schedule) {
    for (FrameSize size :
        new FrameSize[] {new FrameSize(1, 1), new FrameSize(31, 7), new FrameSize(1283, 9)}) {
      Lens lens = Lens.of(913.7, 911.1, size.width() / 2.1, size.height() / 1.9);
      Calibration rig = Calibration.of(lens, size, lens, size, Rigs.SAME_PLACE);
      Random random = new Random(1);
      HostImage noise = Rigs.frame(size, (x, y) -> x % 5 == 3 ? 0 : random.nextInt(65536));
      assertThat(values(register(schedule, rig, noise))).isEqualTo(values(noise));
      HostImage floats = TestImages.noise(size.width(), size.height(), GRAY_FLOAT, 2);
      assertThat(register(schedule, rig, floats).toFloatArray()).isEqualTo(floats.toFloatArray());
    }
    HostImage bump = Rigs.frame(SMALL, (x, y) -> x == 5 && y == 5 ? 1008 : 1000);
    assertThat(values(register(schedule, IDENTITY, bump))).isEqualTo(values(bump));
  }

  public void flatWallsComeOutExact(Schedule schedule) {
    Calibration rig =
        Calibration.of(
            Lens.of(21, 22, 7.3, 5.9, 0.1, -0.2, 0.01, 0.003, 0.05),
            SMALL,
            Lens.of(53, 52, 20.2, 14.7, 0.05, 0.02, 0, 0),
            new FrameSize(41, 29),
            Extrinsics.ofTranslation(0.00001, 0.00002, 0));
    try (DepthRegistration registration =
        DepthRegistration.create(TestDevices.with(schedule), rig)) {
      for (int depth = 1; depth <= 65535; depth += depth < 300 ? 1 : 59 + (65535 - depth) % 59) {
        assertThat(values(registration.register(wall(SMALL, depth)))).containsOnly(0, depth);
        float[] metres = new float[SMALL.pixels()];
        Arrays.fill(metres, depth / 997f);
        assertThat(registration.register(HostImage.of(metres, 16, 12, GRAY_FLOAT)).toFloatArray())
            .containsOnly(0, metres[0]);
      }
    }
  }

  public void holesAreNotProjectedOrShifted(Schedule schedule) {
    Calibration rig = Rigs.small(0.005, 0, 0.05).withDepthShift(0.025);
    assertThat(values(register(schedule, rig, wall(SMALL, 0)))).containsOnly(0);
    HostImage half = Rigs.frame(SMALL, (x, y) -> x < 8 ? 0 : 1000);
    assertThat(values(register(schedule, rig, half))).containsOnly(0, 1075);
    assertThat(values(register(schedule, IDENTITY.withDepthShift(-1.5), half))).containsOnly(0);
  }

  public void floatsThatAreNoDistanceAreHoles(Schedule schedule) {
    float[] depths = new float[SMALL.pixels()];
    float[] cycle = {Float.NaN, Float.POSITIVE_INFINITY, -1, Float.MAX_VALUE, 0, -0f, 1e-30f, 2.5f};
    for (int i = 0; i < depths.length; i++) {
      depths[i] = cycle[i % cycle.length];
    }
    float[] registered =
        register(schedule, IDENTITY, HostImage.of(depths, 16, 12, GRAY_FLOAT)).toFloatArray();
    for (int i = 0; i < depths.length; i++) {
      assertThat(registered[i]).isEqualTo(depths[i] == 2.5f ? 2.5f : 0);
    }
  }

  public void depthPastSixteenBitsIsDroppedNotWrapped(Schedule schedule) {
    assertThat(values(register(schedule, Rigs.small(0, 0, 0.1), wall(SMALL, 65500))))
        .containsOnly(0);
  }

  public void theRangeIsOffUntilItIsSetAndThenInclusive(Schedule schedule) {
    int[] depths = {299, 300, 12_000, 12_001};
    HostImage frame = Rigs.frame(SMALL, (x, y) -> depths[x / 4]);
    assertThat(values(register(schedule, IDENTITY, frame))).containsOnly(depths);
    RegistrationOptions clipped = RegistrationOptions.builder().range(0.3, 12).build();
    assertThat(values(register(schedule, IDENTITY, clipped, frame))).containsOnly(0, 300, 12_000);
  }

  public void theDepthUnitScalesTheMotion(Schedule schedule) {
    RegistrationOptions quarters = RegistrationOptions.builder().depthUnit(0.00025).build();
    assertThat(values(register(schedule, Rigs.small(0, 0, -0.1), quarters, wall(SMALL, 4000))))
        .containsOnly(3600);
  }

  public void theEdgeLimitDecidesWhatIsBlended(Schedule schedule) {
    HostImage step = Rigs.frame(SMALL, (x, y) -> x < 8 ? 1000 : 1100);
    RegistrationOptions larger =
        RegistrationOptions.builder().outputSize(new FrameSize(64, 48)).build();
    assertThat(values(register(schedule, IDENTITY, larger, step))).containsOnly(0, 1000, 1100);
    RegistrationOptions lenient = larger.toBuilder().edgeLimit(0.1).build();
    assertThat(values(register(schedule, IDENTITY, lenient, step)))
        .contains(1000, 1100)
        .containsAnyOf(1037, 1038);
  }

  public void distortionDoesNotFoldBack(Schedule schedule) {
    // This lens folds at a radius of 1, and would bring radius 1.73 back to the centre.
    Lens folding = Lens.of(40, 40, 32, 32, -1.0 / 3, 0, 0, 0);
    FrameSize size = new FrameSize(65, 65);
    Calibration wideColor =
        Calibration.of(folding, size, Lens.of(16, 16, 32, 32), size, Rigs.SAME_PLACE);
    int[] registered = values(register(schedule, wideColor, wall(size, 1000)));
    for (int i = 0; i < registered.length; i++) {
      double radius = Math.hypot(i % 65 - 32, Math.floorDiv(i, 65) - 32) / 16;
      if (Math.abs(radius - 1) > 0.05) {
        assertThat(registered[i]).as("radius %s", radius).isEqualTo(radius < 1 ? 1000 : 0);
      }
    }
    Calibration wideDepth =
        Calibration.of(Lens.of(16, 16, 32, 32), size, folding, size, Rigs.SAME_PLACE);
    HostImage nearRim = Rigs.frame(size, (x, y) -> Math.hypot(x - 32, y - 32) > 20 ? 500 : 1000);
    assertThat(values(register(schedule, wideDepth, nearRim))).containsOnly(0, 1000);
  }

  public void undistortedOutputIgnoresTheColourDistortion(Schedule schedule) {
    Lens barrel = Lens.of(20, 20, 8, 6, -0.3, 0, 0, 0);
    Calibration rig = Calibration.of(Rigs.SMALL_LENS, SMALL, barrel, SMALL, Rigs.SAME_PLACE);
    HostImage ramp = Rigs.frame(SMALL, (x, y) -> 1000 + 5 * x);
    RegistrationOptions undistorted =
        RegistrationOptions.builder().geometry(ColorGeometry.UNDISTORTED).build();
    assertThat(values(register(schedule, rig, undistorted, ramp))).isEqualTo(values(ramp));
    assertThat(values(register(schedule, rig, ramp))).isNotEqualTo(values(ramp));
  }

  public void regionsAndDeviceImagesGiveTheSameResult(Schedule schedule) {
    Accelerator device = TestDevices.with(schedule);
    Random random = new Random(3);
    HostImage large = Rigs.frame(new FrameSize(23, 17), (x, y) -> 1000 + random.nextInt(15));
    HostImage depth = large.region(3, 2, 16, 12);
    try (DepthRegistration registration =
            DepthRegistration.create(device, Rigs.small(0.03, 0.01, 0));
        DeviceImage onDevice = device.upload(large)) {
      HostImage expected = large.copy();
      registration.register(depth.copy()).copyTo(expected.region(3, 2, 16, 12));
      DeviceImage inPlace = onDevice.region(3, 2, 16, 12);
      registration.register(inPlace, inPlace);
      assertThat(values(onDevice.download())).isEqualTo(values(expected));
      registration.register(depth, depth);
      assertThat(values(large)).isEqualTo(values(expected));
    }
  }

  @Test(groups = "slow", dataProvider = "schedules", dataProviderClass = TestDevices.class)
  public void tileSizesDoNotChangeTheResult(Schedule schedule) {
    Calibration rig = Rigs.kinectLike();
    HostImage depth =
        Rigs.measure(Scene.sphere(0, 0, 0.5, 0.1).and(Scene.plane(2, 0.3, 0)), rig, GRAY16);
    AcceleratorOptions tuned =
        AcceleratorOptions.builder()
            .schedule(schedule)
            .tune("depth.GROUP_COLUMNS", 16)
            .tune("depth.GROUP_ROWS", 4)
            .tune("depth.ROWS_PER_ITEM", 3)
            .tune("depth.OVERLAP_PIXELS", 1)
            .build();
    try (Accelerator device = Accelerator.open(tuned)) {
      DepthRegistration registration = DepthRegistration.create(device, rig);
      HostImage expected = register(schedule, rig, depth);
      // A pinned result comes in two bands, which must leave the z-buffers as empty as one does.
      HostImage pinned = device.allocatePinned(expected.width(), expected.height(), GRAY16);
      registration.register(wall(FrameSize.of(depth), 300), pinned);
      for (int frame = 0; frame < 2; frame++) {
        registration.register(depth, pinned);
        assertThat(values(pinned)).isEqualTo(values(expected));
      }
    }
    try (Accelerator device =
        Accelerator.open(tuned.toBuilder().tune("depth.ROWS_PER_ITEM", 0).build())) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> DepthRegistration.create(device, rig).register(depth));
    }
  }

  public void threadsShareOneRegistration(Schedule schedule) {
    try (DepthRegistration registration =
        DepthRegistration.create(TestDevices.with(schedule), IDENTITY)) {
      Concurrently.run(
          4,
          thread -> {
            for (int z = 1 + thread; z < 200; z += 4) {
              assertThat(values(registration.register(wall(SMALL, z)))).containsOnly(z);
            }
          });
    }
  }

  public void wrongImagesAreRefused(Schedule schedule) {
    DepthRegistration registration = DepthRegistration.create(TestDevices.with(schedule), IDENTITY);
    HostImage depth = wall(SMALL, 1000);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> registration.register(wall(new FrameSize(12, 16), 1000)))
        .withMessage("the depth frame is 12x16, but the calibration is for 16x12");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> registration.register(HostImage.allocate(16, 12, PixelFormat.GRAY8)))
        .withMessageContaining("16 bits");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> registration.register(depth, HostImage.allocate(17, 12, GRAY16)))
        .withMessageContaining("must be 16x12");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> registration.register(depth, HostImage.allocate(16, 12, GRAY_FLOAT)));
    registration.close();
    registration.close();
    assertThatIllegalStateException().isThrownBy(() -> registration.register(depth));
  }
}
