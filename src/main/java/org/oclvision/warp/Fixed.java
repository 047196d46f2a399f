package org.oclvision.warp;

import java.nio.IntBuffer;

/** The Fixed of kernels/warp/affine.h: 32 bits on each side of the point, and 32 further ones. */
record Fixed(long high, int low) {
  static Fixed of(double value) {
    // Of the magnitude, because a tiny negative number less its floor rounds to 1.
    double scaled = Math.scalb(Math.abs(value), 32);
    long high = (long) scaled;
    int low = (int) (long) Math.scalb(scaled - (double) high, 32);
    return value < 0 ? new Fixed(low == 0 ? -high : ~high, -low) : new Fixed(high, low);
  }

  /** With 32 bits after the point, exactly as the kernels have it. */
  long times(int factor) {
    return high * factor + ((Integer.toUnsignedLong(low) * factor) >>> 32);
  }

  void put(IntBuffer words) {
    words.put((int) (high >> 32)).put((int) high).put(low);
  }
}
