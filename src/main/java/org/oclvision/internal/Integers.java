package org.oclvision.internal;

/** Whole-number arithmetic that Java 17's Math lacks. */
public final class Integers {
  private Integers() {}

  /** The quotient, rounded up. */
  public static int ceilDiv(int dividend, int divisor) {
    return -Math.floorDiv(-dividend, divisor);
  }
}
