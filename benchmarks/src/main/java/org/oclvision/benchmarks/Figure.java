package org.oclvision.benchmarks;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.oclvision.cli.bench.AbsentException;
import org.oclvision.cli.support.Terminal;
import org.oclvision.cli.support.Units;

/**
 * What is known of one cell or rival. Any part may be missing.
 *
 * @param ms the median time of one call
 * @param absent why it cannot run here
 * @param failure what went wrong
 */
record Figure(
    @Nullable Double ms,
    @Nullable Long deviceBytes,
    @Nullable Check check,
    @Nullable String absent,
    @Nullable String failure) {

  static Figure absent(String reason) {
    return new Figure(null, null, null, reason, null);
  }

  static Figure failed(String failure) {
    return new Figure(null, null, null, null, failure);
  }

  /** Records what a measurement gave or threw. */
  static Figure of(Supplier<Figure> measurement) {
    try {
      return measurement.get();
    } catch (AbsentException e) {
      return absent(String.valueOf(e.getMessage()));
    } catch (RuntimeException | LinkageError | OutOfMemoryError e) {
      return failed(Terminal.describe(e));
    }
  }

  boolean ran() {
    return absent == null && failure == null;
  }

  boolean isWrong() {
    return failure != null || (check != null && !check.passed());
  }

  /** This figure, completed from an earlier one. */
  Figure over(Figure earlier) {
    return ran()
        ? new Figure(
            ms == null ? earlier.ms : ms,
            deviceBytes == null ? earlier.deviceBytes : deviceBytes,
            check == null ? earlier.check : check,
            null,
            null)
        : this;
  }

  @Override
  public String toString() {
    if (!ran()) {
      return absent == null ? "FAILED: " + failure : "absent: " + absent;
    }
    String verdict =
        check == null ? "unchecked" : (check.passed() ? "" : "DIFFERS: ") + check.finding();
    return (ms == null ? "" : Units.rounded(ms) + " ms, ") + verdict;
  }
}
