package org.oclvision.net.convolution;

import static org.oclvision.internal.Integers.ceilDiv;

import org.oclvision.net.graph.Window;
import org.oclvision.net.launch.Geometry;

/** The host's side of F(4x4, 3x3): see kernels/net/convolution/winograd.cl. */
final class Winograd {
  static final int POINTS = 36;

  /** The polynomials are evaluated at 0, infinity, and these with either sign. */
  static final float NEAR = 0.625f;

  static final float FAR = 1.5f;

  private static final double[][] FROM_TAPS = {
    {1.0 / (NEAR * NEAR * FAR * FAR), 0, 0},
    at(NEAR, FAR),
    at(-NEAR, FAR),
    at(FAR, NEAR),
    at(-FAR, NEAR),
    {0, 0, 1}
  };

  private Winograd() {}

  /** Whether it applies, and at least halves the multiplications despite partly used tiles. */
  static boolean suits(Geometry geometry) {
    return suits(geometry.rows())
        && suits(geometry.columns())
        && 2L * POINTS * tiles(geometry) <= 9L * geometry.outputPixels();
  }

  static long tiles(Geometry geometry) {
    return geometry.batch()
        * tiles(geometry.outputHeight(), geometry.rows())
        * tiles(geometry.outputWidth(), geometry.columns());
  }

  /** From nine taps to the points, for each pair of channels. */
  static float[] transform(float[] taps) {
    float[] points = new float[Math.multiplyExact(taps.length / 9, POINTS)];
    double[] row = new double[3];
    for (int first = 0, next = 0; first < taps.length; first += 9) {
      for (double[] down : FROM_TAPS) {
        for (int x = 0; x < 3; x++) {
          row[x] =
              down[0] * taps[first + x]
                  + down[1] * taps[first + 3 + x]
                  + down[2] * taps[first + 6 + x];
        }
        for (double[] across : FROM_TAPS) {
          points[next++] = (float) (across[0] * row[0] + across[1] * row[1] + across[2] * row[2]);
        }
      }
    }
    return points;
  }

  private static boolean suits(Window window) {
    return window.kernel() == 3 && window.stride() == 1;
  }

  private static long tiles(int outputs, Window window) {
    return (long) window.dilation() * ceilDiv(ceilDiv(outputs, window.dilation()), 4);
  }

  private static double[] at(double point, double other) {
    double scale = 1 / (2 * point * point * (point * point - other * other));
    return new double[] {scale, scale * point, scale * point * point};
  }
}
