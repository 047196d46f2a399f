package org.oclvision.depth;

import java.util.Arrays;
import java.util.Locale;
import java.util.stream.IntStream;

/** A rigid motion from one camera's frame to another's: P' = R P + t, in metres. Immutable. */
public final class Extrinsics {
  /** Cameras further apart than this are taken to have been measured in millimetres. */
  private static final int MAX_BASELINE_METRES = 5;

  /** Admits a rotation that was written with three decimals. */
  private static final double ROTATION_TOLERANCE = 2e-3;

  private final double[] rotation;
  private final double[] translation;

  private Extrinsics(double[] rotation, double[] translation) {
    this.rotation = rotation;
    this.translation = translation;
  }

  /**
   * Checks and copies R and t.
   *
   * @param rotation nine numbers, row by row
   * @throws IllegalArgumentException if R is no rotation, or t is longer than 5 metres
   */
  public static Extrinsics of(double[] rotation, double[] translation) {
    if (rotation.length != 9 || translation.length != 3) {
      throw new IllegalArgumentException(
          "a rotation has 9 numbers and a translation 3, not %s and %s"
              .formatted(rotation.length, translation.length));
    }
    Extrinsics motion = new Extrinsics(withPlainZeros(rotation), withPlainZeros(translation));
    motion.requireRotation();
    motion.requireMetres();
    return motion;
  }

  /** Cameras that face the same way. */
  public static Extrinsics ofTranslation(double x, double y, double z) {
    return of(new double[] {1, 0, 0, 0, 1, 0, 0, 0, 1}, new double[] {x, y, z});
  }

  /** R, row by row. */
  public double[] rotation() {
    return rotation.clone();
  }

  public double[] translation() {
    return translation.clone();
  }

  /** R P + t. */
  public double[] apply(double x, double y, double z) {
    double[] moved = translation();
    for (int row = 0; row < 3; row++) {
      moved[row] += rotation[3 * row] * x + rotation[3 * row + 1] * y + rotation[3 * row + 2] * z;
    }
    return moved;
  }

  /** The motion back. */
  public Extrinsics inverse() {
    double[] back = transposed(rotation);
    double[] origin =
        new Extrinsics(back, new double[3])
            .apply(-translation[0], -translation[1], -translation[2]);
    return new Extrinsics(back, origin);
  }

  /** Equal but for the digits that a file drops. */
  boolean isCloseTo(Extrinsics other) {
    return IntStream.range(0, 9).allMatch(i -> Math.abs(rotation[i] - other.rotation[i]) < 1e-4)
        && IntStream.range(0, 3)
            .allMatch(i -> Math.abs(translation[i] - other.translation[i]) < 1e-4);
  }

  double baseline() {
    return Math.hypot(Math.hypot(translation[0], translation[1]), translation[2]);
  }

  static double[] transposed(double[] matrix) {
    double[] transposed = new double[9];
    Arrays.setAll(transposed, i -> matrix[i % 3 * 3 + i / 3]);
    return transposed;
  }

  private static double[] withPlainZeros(double[] values) {
    return Arrays.stream(values).map(value -> value + 0.0).toArray();
  }

  private void requireRotation() {
    double[] r = rotation;
    for (int a = 0; a < 9; a += 3) {
      for (int b = a; b < 9; b += 3) {
        double dot = r[a] * r[b] + r[a + 1] * r[b + 1] + r[a + 2] * r[b + 2];
        if (!(Math.abs(dot - (a == b ? 1 : 0)) <= ROTATION_TOLERANCE)) {
          throw new IllegalArgumentException(
              "the matrix is no rotation, as its rows are not unit vectors at right angles: "
                  + Arrays.toString(r));
        }
      }
    }
    double determinant =
        r[0] * (r[4] * r[8] - r[5] * r[7])
            - r[1] * (r[3] * r[8] - r[5] * r[6])
            + r[2] * (r[3] * r[7] - r[4] * r[6]);
    if (determinant < 0) {
      throw new IllegalArgumentException(
          "the matrix is no rotation but a reflection: " + Arrays.toString(r));
    }
  }

  private void requireMetres() {
    if (!Double.isFinite(baseline())) {
      throw new IllegalArgumentException(
          "the translation must be finite, not " + Arrays.toString(translation));
    }
    if (baseline() > MAX_BASELINE_METRES) {
      throw new IllegalArgumentException(
          String.format(
              Locale.ROOT,
              "the translation puts the cameras %.1f m apart, and the limit is %s m;"
                  + " if it is in millimetres, divide it by 1000",
              baseline(),
              MAX_BASELINE_METRES));
    }
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Extrinsics that
        && Arrays.equals(rotation, that.rotation)
        && Arrays.equals(translation, that.translation);
  }

  @Override
  public int hashCode() {
    return 31 * Arrays.hashCode(rotation) + Arrays.hashCode(translation);
  }

  @Override
  public String toString() {
    return "Extrinsics[R="
        + Arrays.toString(rotation)
        + ", t="
        + Arrays.toString(translation)
        + "]";
  }
}
