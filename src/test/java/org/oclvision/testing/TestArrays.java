package org.oclvision.testing;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Random;

/** Seeded and counted arrays. */
public final class TestArrays {
  private TestArrays() {}

  /** Uniform from -8 to 8. */
  public static float[] noise(int length, long seed) {
    Random random = new Random(seed);
    float[] values = new float[length];
    for (int i = 0; i < length; i++) {
      values[i] = random.nextFloat() * 16 - 8;
    }
    return values;
  }

  /** 0, 1, 2 and so on. */
  public static float[] counting(int length) {
    float[] values = new float[length];
    for (int i = 0; i < length; i++) {
      values[i] = i;
    }
    return values;
  }

  /** Off the heap, in the machine's byte order. */
  public static ByteBuffer direct(int bytes) {
    return ByteBuffer.allocateDirect(bytes).order(ByteOrder.nativeOrder());
  }
}
