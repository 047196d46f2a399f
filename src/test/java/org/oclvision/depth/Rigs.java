package org.oclvision.depth;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.function.IntBinaryOperator;
import org.oclvision.Accelerator;
import org.oclvision.HostImage;
import org.oclvision.Lens;
import org.oclvision.PixelFormat;
import org.oclvision.Schedule;
import org.oclvision.testing.TestDevices;

/** Cameras and frames that several tests use. */
final class Rigs {
  static final FrameSize SMALL = new FrameSize(16, 12);
  static final Lens SMALL_LENS = Lens.of(20, 20, 8, 6);
  static final Extrinsics SAME_PLACE = Extrinsics.ofTranslation(0, 0, 0);
  static final RegistrationOptions DEFAULTS = RegistrationOptions.builder().build();

  private Rigs() {}

  /** Two equal cameras of 16x12 that face the same way. */
  static Calibration small(double x, double y, double z) {
    return Calibration.of(SMALL_LENS, SMALL, SMALL_LENS, SMALL, Extrinsics.ofTranslation(x, y, z));
  }

  /** Like a Kinect v2 with its colour at a quarter of the size, and its depth at half. */
  static Calibration kinectLike() {
    return Calibration.of(
        Lens.of(189, 191, 126.6, 95.3, 0.1, -0.2, -0.011, 0.004, 0.12),
        new FrameSize(256, 212),
        Lens.of(267, 267.5, 245.4, 132.6, 0.03, 0.04, 0.001, -0.002, -0.05),
        new FrameSize(480, 270),
        turned(1, 0.2, 0, 3, -0.052, 0.004, -0.028));
  }

  /** A turn about an axis, and then a move. */
  static Extrinsics turned(double x, double y, double z, double degrees, double... move) {
    double length = Math.sqrt(x * x + y * y + z * z);
    double[] axis = {x / length, y / length, z / length};
    double[] cross = {0, -axis[2], axis[1], axis[2], 0, -axis[0], -axis[1], axis[0], 0};
    double cos = Math.cos(Math.toRadians(degrees));
    double sin = Math.sin(Math.toRadians(degrees));
    double[] rotation = new double[9];
    Arrays.setAll(
        rotation,
        i -> (i % 4 == 0 ? cos : 0) + sin * cross[i] + (1 - cos) * axis[i / 3] * axis[i % 3]);
    return Extrinsics.of(rotation, move);
  }

  static HostImage frame(FrameSize size, IntBinaryOperator valueAt) {
    short[] values = new short[size.pixels()];
    for (int i = 0; i < values.length; i++) {
      values[i] = (short) valueAt.applyAsInt(i % size.width(), i / size.width());
    }
    return HostImage.of(values, size.width(), size.height(), PixelFormat.GRAY16);
  }

  static HostImage wall(FrameSize size, int millimetres) {
    return frame(size, (x, y) -> millimetres);
  }

  /** What the depth camera measures: millimetres, or float metres. */
  static HostImage measure(Scene scene, Calibration rig, PixelFormat format) {
    FrameSize size = rig.depthSize().orElseThrow();
    double[] metres = scene.render(rig.depthLens(), size, SAME_PLACE);
    if (format.equals(PixelFormat.GRAY16)) {
      return frame(size, (x, y) -> (int) Math.round(1000 * metres[y * size.width() + x]));
    }
    float[] floats = new float[metres.length];
    for (int i = 0; i < floats.length; i++) {
      floats[i] = (float) metres[i];
    }
    return HostImage.of(floats, size.width(), size.height(), format);
  }

  static int[] values(HostImage image) {
    int[] values = new int[image.width() * image.height()];
    if (image.format().bytesPerPixel() == 1) {
      byte[] bytes = image.toByteArray();
      Arrays.setAll(values, i -> Byte.toUnsignedInt(bytes[i]));
    } else {
      short[] shorts = image.toShortArray();
      Arrays.setAll(values, i -> Short.toUnsignedInt(shorts[i]));
    }
    return values;
  }

  static double[] metres(HostImage image) {
    if (image.format().equals(PixelFormat.GRAY16)) {
      return Arrays.stream(values(image)).mapToDouble(value -> value / 1000.0).toArray();
    }
    float[] floats = image.toFloatArray();
    double[] metres = new double[floats.length];
    Arrays.setAll(metres, i -> floats[i]);
    return metres;
  }

  static HostImage register(Schedule schedule, Calibration rig, HostImage depth) {
    return register(schedule, rig, DEFAULTS, depth);
  }

  static HostImage register(
      Schedule schedule, Calibration rig, RegistrationOptions options, HostImage depth) {
    Accelerator device = TestDevices.with(schedule);
    try (DepthRegistration registration = DepthRegistration.create(device, rig, options)) {
      return registration.register(depth);
    }
  }

  static void assertRepeatable(Schedule schedule, Calibration rig, HostImage depth) {
    try (DepthRegistration registration =
        DepthRegistration.create(TestDevices.with(schedule), rig)) {
      byte[] first = registration.register(depth).toByteArray();
      for (int run = 1; run < 100; run++) {
        assertThat(Arrays.mismatch(registration.register(depth).toByteArray(), first))
            .isEqualTo(-1);
      }
    }
  }
}
