package org.oclvision.internal;

import org.oclvision.YuvColors;

/** A YUV matrix and range in fixed point: Colors in kernels/yuv/yuv.cl. */
record YuvFactors(int black, int luma, int blueOfU, int greenOfU, int greenOfV, int redOfV) {
  static final int FRACTION_BITS = 20;

  static YuvFactors of(YuvColors colors) {
    return switch (colors) {
      case BT601_LIMITED -> of(0.299, 0.114, false);
      case BT601_FULL -> of(0.299, 0.114, true);
      case BT709_LIMITED -> of(0.2126, 0.0722, false);
      case BT709_FULL -> of(0.2126, 0.0722, true);
      case BT2020_LIMITED -> of(0.2627, 0.0593, false);
      case BT2020_FULL -> of(0.2627, 0.0593, true);
    };
  }

  /** From the shares of red and blue in luma. */
  private static YuvFactors of(double red, double blue, boolean fullRange) {
    double green = 1 - red - blue;
    double chromaScale = fullRange ? 1 : 255.0 / 224;
    double blueOfU = 2 * (1 - blue) * chromaScale;
    double redOfV = 2 * (1 - red) * chromaScale;
    return new YuvFactors(
        fullRange ? 0 : 16,
        fixed(fullRange ? 1 : 255.0 / 219),
        fixed(blueOfU),
        fixed(-blueOfU * blue / green),
        fixed(-redOfV * red / green),
        fixed(redOfV));
  }

  private static int fixed(double value) {
    return (int) Math.round(Math.scalb(value, FRACTION_BITS));
  }
}
