package org.oclvision.benchmarks;

import static java.util.Objects.requireNonNullElse;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.oclvision.cli.support.Json;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Times with JMH, in a new JVM for each cell and each rival. */
record JmhClock(double seconds, List<String> arguments) implements Clock {
  private static final int WARM_UPS = 2;
  private static final int ITERATIONS = 3;

  @Override
  public Double time(Cell cell, @Nullable Rival rival, Runnable run, double firstMs) {
    TimeValue iteration =
        TimeValue.milliseconds(Math.max(1, Math.round(1000 * seconds / ITERATIONS)));
    Options options =
        new OptionsBuilder()
            .include(CellBenchmark.class.getName())
            .param("cell", cell.name())
            .param("rival", rival == null ? "" : rival.name())
            .param("arguments", Json.line(arguments))
            .forks(1)
            .warmupIterations(WARM_UPS)
            .warmupTime(iteration)
            .measurementIterations(ITERATIONS)
            .measurementTime(iteration)
            .shouldFailOnError(true)
            .verbosity(VerboseMode.SILENT)
            .build();
    try {
      return new Runner(options).runSingle().getPrimaryResult().getStatistics().getPercentile(50);
    } catch (RunnerException e) {
      Throwable cause = requireNonNullElse(e.getCause(), e);
      throw new IllegalStateException(
          "JMH: " + e.getMessage() + " " + Arrays.toString(cause.getSuppressed()), e);
    }
  }
}
