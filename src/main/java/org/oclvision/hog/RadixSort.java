package org.oclvision.hog;

import java.util.Arrays;

/** Sorts floods of hits in linear time. */
final class RadixSort {
  private static final int DIGIT_BITS = 11;
  private static final int DIGITS = 1 << DIGIT_BITS;

  /** Below this, clearing the counts costs more than comparing. */
  private static final int FEWEST = 512;

  private RadixSort() {}

  /**
   * Orders by the signed upper 32 bits, and leaves ties in any order. The argument is scratch
   * space, and may be the result.
   */
  static long[] byUpperHalf(long[] values) {
    if (values.length < FEWEST) {
      Arrays.sort(values);
      return values;
    }
    long differing = 0;
    for (long value : values) {
      differing |= value ^ values[0];
    }
    long[] from = values;
    long[] to = new long[values.length];
    for (int shift = Integer.SIZE;
        shift < Long.SIZE && differing >>> shift != 0;
        shift += DIGIT_BITS) {
      int[] next = new int[DIGITS + 1];
      for (long value : from) {
        next[digit(value, shift) + 1]++;
      }
      for (int digit = 1; digit < DIGITS; digit++) {
        next[digit] += next[digit - 1];
      }
      for (long value : from) {
        to[next[digit(value, shift)]++] = value;
      }
      long[] spare = from;
      from = to;
      to = spare;
    }
    return from;
  }

  private static int digit(long value, int shift) {
    return (int) ((value ^ Long.MIN_VALUE) >>> shift) & (DIGITS - 1);
  }
}
