package org.oclvision.testing;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Runs the collector and lets cleaners work. */
public final class Garbage {
  private static final int ATTEMPTS = 200;

  private Garbage() {}

  public static void collect() {
    System.gc();
    LockSupport.parkNanos(Duration.ofMillis(50).toNanos());
  }

  public static void collectUntil(BooleanSupplier released) {
    for (int attempt = 0; !released.getAsBoolean(); attempt++) {
      if (attempt == ATTEMPTS) {
        throw new AssertionError("still held after " + ATTEMPTS + " collections");
      }
      collect();
    }
  }
}
