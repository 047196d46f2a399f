package org.oclvision.benchmarks;

import com.google.gson.Gson;
import java.util.concurrent.TimeUnit;
import org.oclvision.Accelerator;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** JMH's side: one cell, or one of its rivals, chosen by name. */
@State(org.openjdk.jmh.annotations.Scope.Thread)
@BenchmarkMode(Mode.SampleTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters, and then calls open.
public class CellBenchmark {
  @Param("warp.rotate/linear/1920x1080/mat")
  public String cell;

  /** A constant of {@link Rival}, or empty for our side. */
  @Param("")
  public String rival;

  /** The runner's arguments as a JSON array, for the options of the device. */
  @Param("[]")
  public String arguments;

  private Accelerator gpu;
  private Scope scope;
  private Runnable work;

  /** The first run builds programs, so it is not a part of the warm-up. */
  @Setup
  public void open() {
    Cell chosen =
        new Matrix().cells().stream().filter(it -> it.name().equals(cell)).findAny().orElseThrow();
    gpu = Benchmarks.devicesOf(new Gson().fromJson(arguments, String[].class)).open();
    scope = new Scope(gpu);
    Job<?> job = chosen.job();
    work =
        (rival.isEmpty() ? job.ours.open(scope, chosen) : job.open(scope, Rival.valueOf(rival)))
            .run();
    work.run();
  }

  @Benchmark
  public void run() {
    work.run();
  }

  @TearDown
  public void close() {
    scope.close();
    gpu.close();
  }
}
