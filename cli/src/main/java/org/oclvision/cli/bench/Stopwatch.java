package org.oclvision.cli.bench;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.oclvision.Accelerator;
import org.oclvision.cli.support.Units;
import org.oclvision.cli.support.UsageException;
import picocli.CommandLine.Option;

/** Times work, for as long as the options say. The work must wait for its device. */
public final class Stopwatch {
  private static final int FEWEST_RUNS = 5;
  private static final int MOST_RUNS = 100_000;
  private static final int STAGE_RUNS = 9;

  @Option(
      names = "--seconds",
      paramLabel = "S",
      description = "How long to time each row, after half as long a warm-up. Default: 1.")
  double seconds = 1;

  @Option(names = "--repeat", paramLabel = "N", description = "Times N runs of each row instead.")
  @Nullable Integer repeat;

  void check() {
    if (!(seconds >= 0 && seconds <= 3600)) {
      throw new UsageException("--seconds must be from 0 to 3600, not " + seconds);
    }
    if (repeat != null && (repeat < 1 || repeat > MOST_RUNS)) {
      throw new UsageException("--repeat must be from 1 to " + MOST_RUNS + ", not " + repeat);
    }
  }

  /** One run without a warm-up, for what happens only once. */
  public static Timing once(Runnable work) {
    return Timing.of(List.of(millis(work)));
  }

  Timing time(Runnable work) {
    // The first run builds kernels, so it does not count towards the warm-up.
    work.run();
    runFor(seconds / 2, 0, work);
    return Timing.of(repeat == null ? runFor(seconds, FEWEST_RUNS, work) : runFor(0, repeat, work));
  }

  /** Times work that only enqueues, and the wait for it. */
  Timing time(Accelerator accelerator, Runnable enqueue) {
    return time(
        () -> {
          enqueue.run();
          accelerator.finish();
        });
  }

  /** The median of each stage's milliseconds on the device, for work that is already warm. */
  Map<String, Double> stages(Accelerator accelerator, Runnable work) {
    Map<String, List<Double>> samples = new LinkedHashMap<>();
    for (int run = 0; run < (repeat == null ? STAGE_RUNS : repeat); run++) {
      accelerator
          .time(work)
          .stages()
          .forEach(
              (stage, time) ->
                  samples.computeIfAbsent(stage, s -> new ArrayList<>()).add(Units.toMillis(time)));
    }
    Map<String, Double> medians = new LinkedHashMap<>();
    samples.forEach((stage, millis) -> medians.put(stage, Timing.of(millis).medianMs()));
    return medians;
  }

  private static List<Double> runFor(double seconds, int fewestRuns, Runnable work) {
    List<Double> times = new ArrayList<>();
    long start = System.nanoTime();
    while (times.size() < fewestRuns
        || (System.nanoTime() - start < seconds * 1e9 && times.size() < MOST_RUNS)) {
      times.add(millis(work));
    }
    return times;
  }

  /** How long one run takes. */
  public static double millis(Runnable work) {
    long start = System.nanoTime();
    work.run();
    return (System.nanoTime() - start) / 1e6;
  }
}
