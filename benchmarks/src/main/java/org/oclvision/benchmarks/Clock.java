package org.oclvision.benchmarks;

import org.jspecify.annotations.Nullable;

/** A way to time work that has run once. */
interface Clock {
  /**
   * The median milliseconds of one run, or nothing if this clock does not time.
   *
   * @param rival whose work it is, if not ours
   * @param firstMs what the first run took
   */
  @Nullable Double time(Cell cell, @Nullable Rival rival, Runnable run, double firstMs);
}
