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

  /** From nine taps to the points, in place, for each of so many inputs. */
  static void transform(float[] weights, int inputs) {
    float[] taps = new float[9];
    for (int input = inputs - 1; input >= 0; input--) {
      System.arraycopy(weights, 9 * input, taps, 0, 9);
      int next = POINTS * input;
      for (double[] down : FROM_TAPS) {
        double left = down[0] * taps[0] + down[1] * taps[3] + down[2] * taps[6];
        double middle = down[0] * taps[1] + down[1] * taps[4] + down[2] * taps[7];
        double right = down[0] * taps[2] + down[1] * taps[5] + down[2] * taps[8];
        for (double[] across : FROM_TAPS) {
          weights[next++] = (float) (across[0] * left + across[1] * middle + across[2] * right);
        }
      }
    }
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
