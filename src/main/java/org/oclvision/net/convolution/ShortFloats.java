package org.oclvision.net.convolution;

/** The formats that tensor cores take. Java has none of them before version 20. */
final class ShortFloats {
  private static final int INFINITY = 0x7c00;
  private static final int NAN = 0x7e00;

  private ShortFloats() {}

  /** Fills and returns {@code halves}. */
  static short[] halves(float[] values, short[] halves) {
    for (int i = 0; i < values.length; i++) {
      int sign = (Float.floatToRawIntBits(values[i]) >>> 16) & 0x8000;
      halves[i] = (short) (sign | magnitudeOf(Math.abs(values[i])));
    }
    return halves;
  }

  /** Each run of weights becomes two: their TF32 heads, and bfloat16 pairs of whole and tail. */
  static float[] split(float[] weights, int run, float[] split) {
    for (int first = 0; first < weights.length; first += run) {
      for (int i = first; i < first + run; i++) {
        float head = Float.intBitsToFloat((Float.floatToIntBits(weights[i]) + 0x1000) & ~0x1fff);
        split[first + i] = head;
        split[first + run + i] =
            Float.intBitsToFloat((bfloat16(weights[i]) << 16) | bfloat16(weights[i] - head));
      }
    }
    return split;
  }

  private static int bfloat16(float value) {
    return (Float.floatToIntBits(value) + 0x8000) >>> 16;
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
