package org.oclvision.depth;

import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import org.oclvision.Lens;

/** A depth camera, a colour camera, and how they stand to each other. Immutable. */
public final class Calibration {
  static final double MILLIMETRE = 0.001;

  /** A larger shift is taken to have been meant as millimetres. */
  private static final int MAX_SHIFT_METRES = 2;

  private final Camera depth;
  private final Camera color;
  private final Extrinsics depthToColor;
  private final double depthShift;
  private final double depthUnit;

  /** The colour camera's size is known. */
  Calibration(
      Camera depth, Camera color, Extrinsics depthToColor, double depthShift, double depthUnit) {
    this.depth = depth;
    this.color = color;
    this.depthToColor = Objects.requireNonNull(depthToColor, "depthToColor");
    this.depthShift = requireDepthShift(depthShift);
    this.depthUnit = depthUnit;
  }

  /** Each lens goes with the size of the frames that it was calibrated on. */
  public static Calibration of(
      Lens depthLens,
      FrameSize depthSize,
      Lens colorLens,
      FrameSize colorSize,
      Extrinsics depthToColor) {
    return new Calibration(
        new Camera(depthLens, Objects.requireNonNull(depthSize, "depthSize"), null),
        new Camera(colorLens, Objects.requireNonNull(colorSize, "colorSize"), null),
        depthToColor,
        0,
        MILLIMETRE);
  }

  /** Reads files and folders that need no further choices; see {@link CalibrationReader}. */
  public static Calibration read(Path... paths) {
    return reader().read(paths);
  }

  public static CalibrationReader reader() {
    return new CalibrationReader();
  }

  /** A copy that adds this many metres to every measured depth. Holes stay holes. */
  public Calibration withDepthShift(double metres) {
    return new Calibration(depth, color, depthToColor, metres, depthUnit);
  }

  public Lens depthLens() {
    return depth.lens();
  }

  /** Empty where the files do not say; each frame's own size is then taken. */
  public Optional<FrameSize> depthSize() {
    return Optional.ofNullable(depth.size());
  }

  public Lens colorLens() {
    return color.lens();
  }

  public FrameSize colorSize() {
    return Objects.requireNonNull(color.size());
  }

  public Extrinsics depthToColor() {
    return depthToColor;
  }

  /** In metres. */
  public double depthShift() {
    return depthShift;
  }

  /** How many metres one step of 16-bit depth is: 0.001, unless a file says otherwise. */
  public double depthUnit() {
    return depthUnit;
  }

  static double requireDepthShift(double metres) {
    if (!(Math.abs(metres) <= MAX_SHIFT_METRES)) {
      throw new IllegalArgumentException(
          "the depth shift is at most %s m either way, not %s m"
              .formatted(MAX_SHIFT_METRES, metres));
    }
    return metres;
  }

  static double requireDepthUnit(double metres) {
    if (!(metres >= 1e-9 && metres <= 1)) {
      throw new IllegalArgumentException(
          "the depth unit is in metres, from 1e-9 to 1 (0.001 for millimetres), not " + metres);
    }
    return metres;
  }

  Camera depthCamera() {
    return depth;
  }

  Camera colorCamera() {
    return color;
  }

  @Override
  public String toString() {
    return "Calibration[depth=%s, color=%s at %s, depthToColor=%s, depthShift=%s]"
        .formatted(depthLens(), colorLens(), colorSize(), depthToColor, depthShift);
  }
}
