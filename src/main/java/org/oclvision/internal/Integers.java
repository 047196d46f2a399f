package org.oclvision.internal;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** What Java 17 lacks for whole numbers. */
public final class Integers {
  private Integers() {}

  /** The quotient, rounded up. */
  public static int ceilDiv(int dividend, int divisor) {
    return -Math.floorDiv(-dividend, divisor);
  }

  /** As a kernel's struct of ints holds them. */
  public static byte[] toStruct(int... fields) {
    ByteBuffer bytes = ByteBuffer.allocate(fields.length * Integer.BYTES);
    bytes.order(ByteOrder.nativeOrder()).asIntBuffer().put(fields);
    return bytes.array();
  }
}
