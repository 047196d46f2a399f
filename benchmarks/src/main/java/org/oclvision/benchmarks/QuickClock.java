package org.oclvision.benchmarks;

import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.oclvision.cli.bench.Stopwatch;
import org.oclvision.cli.bench.Timing;

/** Times in this JVM, for as short a time as gives a steady median. */
final class QuickClock implements Clock {
  /** What the JIT gets for each operation and each way in that it has not seen. */
  private static final double JIT_MS = 250;

  /** Work on the host warms up in slices, until the JIT is nearly idle or this time is over. */
  private static final double MOST_JIT_MS = 1000;

  private static final double SLICE_MS = 40;

  /** After a run this long, another would add little. */
  private static final double LONG_RUN_MS = 1000;

  private static final int OUR_FEWEST_RUNS = 3;

  private final double millis;
  private final Set<Object> seen = new HashSet<>();

  QuickClock(double seconds) {
    millis = 1000 * seconds;
  }

  @Override
  public Double time(Cell cell, @Nullable Rival rival, Runnable run, double firstMs) {
    // Only networks have much to set up in their first run on a CPU.
    if (rival == Rival.OPENCV_CPU && firstMs > LONG_RUN_MS && cell.operation().startsWith("hog")) {
      return firstMs;
    }
    long news =
        rival == null ? Stream.of(cell.operation(), cell.way()).filter(seen::add).count() : 0;
    double warmUp = millis / 3 + news * JIT_MS;
    int fewest = rival == null ? OUR_FEWEST_RUNS : 1;
    if (rival == null && millis > 0 && !cell.way().isOnDevice() && firstMs < LONG_RUN_MS) {
      awaitJit(run);
    }
    List<Double> times = new ArrayList<>();
    double elapsed = 0;
    while (elapsed < warmUp + millis || times.size() < (elapsed > LONG_RUN_MS ? 1 : fewest)) {
      double ms = Stopwatch.once(run).medianMs();
      if (elapsed >= warmUp || ms > millis) {
        times.add(ms);
      }
      elapsed += ms;
    }
    return Timing.of(times).medianMs();
  }

  private static void awaitJit(Runnable run) {
    CompilationMXBean jit = ManagementFactory.getCompilationMXBean();
    for (double elapsed = 0; elapsed < MOST_JIT_MS; ) {
      long compiled = jit.getTotalCompilationTime();
      double slice = 0;
      while (slice < SLICE_MS) {
        slice += Stopwatch.once(run).medianMs();
      }
      if (jit.getTotalCompilationTime() - compiled < slice / 10) {
        return;
      }
      elapsed += slice;
    }
  }
}
