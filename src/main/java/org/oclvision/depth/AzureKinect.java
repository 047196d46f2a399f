package org.oclvision.depth;

import java.util.List;
import org.oclvision.Lens;
import org.oclvision.internal.storage.StorageNode;

/**
 * The Azure Kinect's modes. Its factory calibration describes each whole sensor, and a mode scales
 * that and crops it.
 */
public final class AzureKinect {
  private static final String ROOT = "CalibrationInformation";

  /** The SDK's {@code k4a_depth_mode_t}. */
  public enum DepthMode {
    NFOV_2X2BINNED(new Crop(512, 96, 90, new FrameSize(320, 288))),
    NFOV_UNBINNED(new Crop(1024, 192, 180, new FrameSize(640, 576))),
    WFOV_2X2BINNED(new Crop(512, 0, 0, new FrameSize(512, 512))),
    WFOV_UNBINNED(new Crop(1024, 0, 0, new FrameSize(1024, 1024)));

    @SuppressWarnings("ImmutableEnumChecker") // It is a record of numbers.
    private final Crop crop;

    DepthMode(Crop crop) {
      this.crop = crop;
    }

    public FrameSize size() {
      return crop.size();
    }
  }

  /** The SDK's {@code k4a_color_resolution_t}. */
  public enum ColorResolution {
    R720P(1280, 720),
    R1080P(1920, 1080),
    R1440P(2560, 1440),
    R1536P(2048, 1536),
    R2160P(3840, 2160),
    R3072P(4096, 3072);

    private final int width;
    private final int height;

    ColorResolution(int width, int height) {
      this.width = width;
      this.height = height;
    }

    public FrameSize size() {
      return new FrameSize(width, height);
    }

    /** Every resolution has the sensor's whole width, and the rows in its middle. */
    private Crop crop(double sensorAspect) {
      return new Crop(width, 0, (width * sensorAspect - height) / 2, size());
    }
  }

  /** A rectangle of the sensor's image, after that is scaled to a width. */
  private record Crop(int scaledWidth, double left, double top, FrameSize size) {}

  private AzureKinect() {}

  static boolean matches(StorageNode root) {
    return root.has(ROOT);
  }

  static void read(StorageNode root, CalibrationFile file) {
    StorageNode cameras = root.get(ROOT).get("Cameras");
    StorageNode depth = cameraFor(cameras, "CALIBRATION_CameraPurposeDepth");
    StorageNode color = cameraFor(cameras, "CALIBRATION_CameraPurposePhotoVideo");
    for (DepthMode mode : DepthMode.values()) {
      file.add(Role.DEPTH, new Camera(lensOf(depth, mode.crop), mode.size(), file.path));
    }
    for (ColorResolution resolution : ColorResolution.values()) {
      Lens lens = lensOf(color, resolution.crop(aspectOf(color)));
      file.add(Role.COLOR, new Camera(lens, resolution.size(), file.path));
    }
    // The depth camera's frame is the device's own.
    StorageNode motion = color.get("Rt");
    file.add(
        Extrinsics.of(motion.get("Rotation").numbers(9), motion.get("Translation").numbers(3)));
  }

  private static StorageNode cameraFor(StorageNode cameras, String purpose) {
    return cameras.items().stream()
        .filter(camera -> camera.get("Purpose").text().equals(purpose))
        .findFirst()
        .orElseThrow(() -> cameras.error("no camera has the purpose " + purpose));
  }

  private static double aspectOf(StorageNode camera) {
    return camera.get("SensorHeight").number() / camera.get("SensorWidth").number();
  }

  /** The parameters are fractions of the sensor, measured from its corner. */
  private static Lens lensOf(StorageNode camera, Crop crop) {
    StorageNode intrinsics = camera.get("Intrinsics");
    StorageNode model = intrinsics.get("ModelType");
    String name = model.text().replace("CALIBRATION_LensDistortionModel", "");
    if (!List.of("BrownConrady", "Rational6KT").contains(name)) {
      throw model.error("only BrownConrady and Rational6KT are supported, not " + name);
    }
    // cx, cy, fx, fy, k1 to k6, the centre of distortion, p2, p1. That centre is zero except in the
    // deprecated Rational6KT, which OpenCV's model approximates.
    StorageNode parameters = intrinsics.get("ModelParameters");
    double[] p = parameters.numbers();
    if (p.length < 14) {
      throw parameters.error("expected at least 14 numbers, found " + p.length);
    }
    double width = crop.scaledWidth();
    double height = width * aspectOf(camera);
    return Lens.of(
        p[2] * width,
        p[3] * height,
        p[0] * width - crop.left() - 0.5,
        p[1] * height - crop.top() - 0.5,
        new double[] {p[4], p[5], p[13], p[12], p[6], p[7], p[8], p[9]});
  }
}
