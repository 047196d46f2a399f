package org.oclvision.net.convolution;

/** IEEE half precision, which Java has only from version 20 on. */
final class Halves {
  private static final int INFINITY = 0x7c00;
  private static final int NAN = 0x7e00;

  private Halves() {}

  static short[] of(float[] values) {
    short[] halves = new short[values.length];
    for (int i = 0; i < values.length; i++) {
      int sign = (Float.floatToRawIntBits(values[i]) >>> 16) & 0x8000;
      halves[i] = (short) (sign | magnitudeOf(Math.abs(values[i])));
    }
    return halves;
  }

  /** Rounds to nearest, and ties to even. */
  private static int magnitudeOf(float value) {
    if (value < 0x1p-14f) {
      // Floats near one half have the spacing of subnormal halves.
      return Float.floatToRawIntBits(value + 0.5f) - Float.floatToRawIntBits(0.5f);
    }
    if (!(value < 0x1p16f)) {
      return Float.isNaN(value) ? NAN : INFINITY;
    }
    int bits = Float.floatToRawIntBits(value) - ((127 - 15) << 23);
    return (bits + 0xfff + ((bits >> 13) & 1)) >> 13;
  }
}
