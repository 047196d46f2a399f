package org.oclvision.benchmarks;

import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.oclvision.Accelerator;
import org.oclvision.cli.bench.AbsentException;
import org.oclvision.cli.bench.Stopwatch;
import org.oclvision.cli.support.Units;
import org.oclvision.tensor.Precision;

/** Measures jobs one after another, and records whatever becomes of each. */
final class Session {
  /** What a run is asked for. {@code clock} gives no times when it only prepares. */
  record Plan(Clock clock, Set<Rival> rivals, boolean ours, Predicate<String> isDue) {}

  /** Stays in the saved report if the process dies, so that a resumed run goes on past it. */
  private static final Figure UNFINISHED = Figure.failed("the process ended while this ran");

  private final Accelerator shared;
  private final Function<Cell, Accelerator> acceleratorFor;
  private final Cudnn cudnn;
  private final Plan plan;
  private final Report report;
  private final Consumer<String> progress;
  private final Runnable save;

  Session(
      Accelerator shared,
      Function<Cell, Accelerator> acceleratorFor,
      Cudnn cudnn,
      Plan plan,
      Report report,
      Consumer<String> progress,
      Runnable save) {
    this.shared = shared;
    this.acceleratorFor = acceleratorFor;
    this.cudnn = cudnn;
    this.plan = plan;
    this.report = report;
    this.progress = progress;
    this.save = save;
  }

  /** Takes cells that share a job. */
  void measure(List<Cell> cells) {
    new Round<>(cells.get(0).job()).measure(cells);
  }

  private void record(String name, Supplier<Figure> measurement) {
    if (!plan.isDue.test(name)) {
      return;
    }
    Figure earlier = report.figures().put(name, UNFINISHED);
    save.run();
    long start = System.nanoTime();
    Figure figure = Figure.of(measurement);
    report.figures().put(name, earlier == null ? figure : figure.over(earlier));
    progress.accept(
        "%s: %s (%s s)".formatted(name, figure, Units.rounded((System.nanoTime() - start) / 1e9)));
  }

  private static <T> @Nullable T unlessAbsent(Supplier<T> value) {
    try {
      return value.get();
    } catch (AbsentException e) {
      return null;
    }
  }

  /** One job, and its reference result. */
  private final class Round<R> {
    private final Job<R> job;
    private @Nullable R reference;

    Round(Job<R> job) {
      this.job = job;
    }

    void measure(List<Cell> cells) {
      Cell any = cells.get(0);
      for (Rival rival : job.rivals()) {
        if (plan.rivals.contains(rival)
            && cells.stream().anyMatch(cell -> cell.rivals().contains(rival))) {
          record(
              any.nameOf(rival),
              () -> rival.isCudnn() ? cudnn.time(shared.device(), rival, job) : theirs(any, rival));
        }
      }
      if (plan.ours) {
        cells.forEach(cell -> record(cell.name(), () -> ours(cell)));
      }
    }

    private Figure ours(Cell cell) {
      try (Scope scope = new Scope(shared, acceleratorFor.apply(cell))) {
        Work<R> work = job.ours.open(scope, cell);
        Double ms = time(cell, null, work);
        Long bytes = scope.gpu().equals(shared) ? null : scope.gpu().usage().deviceBytes();
        return new Figure(ms, bytes, check(work.result(), cell.precision()), null, null);
      }
    }

    private Figure theirs(Cell cell, Rival rival) {
      try (Scope scope = new Scope(shared)) {
        Work<R> work = job.open(scope, rival);
        Double ms = time(cell, rival, work);
        if (rival == job.rivals().get(0)) {
          reference = unlessAbsent(work.result());
          return new Figure(ms, null, null, null, null);
        }
        return new Figure(ms, null, check(work.result(), Precision.FLOAT32), null, null);
      }
    }

    private @Nullable Double time(Cell cell, @Nullable Rival rival, Work<R> work) {
      double first = Stopwatch.once(work.run()).medianMs();
      Double ms = plan.clock.time(cell, rival, work.run(), first);
      return ms == null ? null : ms / work.calls();
    }

    /** Nothing, if there is no result or no reference to compare it with. */
    private @Nullable Check check(Supplier<R> result, Precision precision) {
      return unlessAbsent(() -> job.judge.check(result.get(), this::reference, precision));
    }

    private R reference() {
      if (reference == null) {
        Rival first =
            job.rivals().stream()
                .limit(1)
                .filter(plan.rivals::contains)
                .findAny()
                .orElseThrow(() -> new AbsentException("no rival runs"));
        try (Scope scope = new Scope(shared)) {
          Work<R> work = job.open(scope, first);
          work.run().run();
          reference = work.result().get();
        } catch (RuntimeException e) {
          throw new AbsentException("the rival failed: " + e);
        }
      }
      return reference;
    }
  }
}
