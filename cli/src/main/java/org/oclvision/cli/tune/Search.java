package org.oclvision.cli.tune;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.oclvision.AcceleratorOptions;
import org.oclvision.OclVisionException;
import org.oclvision.Schedule;
import org.oclvision.cli.support.Terminal;
import org.oclvision.cli.support.Units;

/** Tries one workload's settings, a knob at a time, against the best so far. */
final class Search implements AutoCloseable {
  /** A smaller gain may be noise, and would not carry over to other inputs. */
  private static final double WORTHWHILE = 0.96;

  private final AcceleratorOptions builtIn;
  private final Workload workload;
  private final boolean small;
  private final double seconds;
  private final Consumer<String> log;
  private final Contender original;
  private final float[] expected;
  private float @Nullable [] expectedOthers;
  private Contender best;
  private Map<String, Integer> chosen = Map.of();

  Search(
      AcceleratorOptions builtIn,
      Workload workload,
      boolean small,
      double seconds,
      Consumer<String> log) {
    this.builtIn = builtIn;
    this.workload = workload;
    this.small = small;
    this.seconds = seconds;
    this.log = log;
    original = new Contender(builtIn, workload, small);
    best = original;
    expected = original.trial().result().get();
  }

  /** The workload's choices for this schedule, less the built-in ones. */
  List<Map<String, Integer>> candidates(Schedule schedule) {
    Set<Map.Entry<String, Integer>> defaults = original.tuning().entrySet();
    return workload.knobs(schedule).stream()
        .flatMap(knob -> knob.choices().stream())
        .filter(choice -> !defaults.containsAll(choice.entrySet()))
        .toList();
  }

  /** Keeps the choice if it gives the same results, and is faster in two measurements. */
  void consider(Map<String, Integer> choice) {
    Map<String, Integer> values = new TreeMap<>(chosen);
    values.putAll(choice);
    AcceleratorOptions.Builder options = builtIn.toBuilder();
    values.forEach(options::tune);
    judge(
        new TreeMap<>(choice).toString(),
        options.build(),
        (contender, ratio) -> {
          if (ratio > WORTHWHILE || contender.timeOver(best, seconds) > WORTHWHILE) {
            return false;
          }
          requireSame(contender.trial().otherResults().get(), expectedOthers());
          if (best != original) {
            best.close();
          }
          best = contender;
          chosen = values;
          return true;
        });
  }

  /** Its time over that of the built-in schedule; empty if it fails or gives other results. */
  Optional<Double> timeOf(Schedule other) {
    return judge(
        "the " + other + " schedule",
        builtIn.toBuilder().schedule(other).build(),
        (contender, ratio) -> false);
  }

  /** The values that replace built-in ones. */
  Map<String, Integer> chosen() {
    return chosen;
  }

  /** Measured afresh, because the winning measurements were picked for being low. */
  double speedUp() {
    return best == original ? 1 : original.timeOver(best, seconds);
  }

  @Override
  public void close() {
    best.close();
    original.close();
  }

  private interface Verdict {
    boolean keeps(Contender contender, double timeOverBest);
  }

  private Optional<Double> judge(String name, AcceleratorOptions options, Verdict verdict) {
    try {
      Contender contender = new Contender(options, workload, small);
      try {
        requireSame(contender.trial().result().get(), expected);
        double ratio = contender.timeOver(best, seconds);
        String outcome = verdict.keeps(contender, ratio) ? ", kept" : "";
        log.accept(name + ": " + Units.rounded(ratio) + " of the time" + outcome);
        return Optional.of(ratio);
      } finally {
        if (contender != best) {
          contender.close();
        }
      }
    } catch (OclVisionException | IllegalArgumentException e) {
      log.accept(name + ": rejected, " + Terminal.describe(e).lines().findFirst().orElse(""));
      return Optional.empty();
    }
  }

  private float[] expectedOthers() {
    if (expectedOthers == null) {
      expectedOthers = original.trial().otherResults().get();
    }
    return expectedOthers;
  }

  private void requireSame(float[] actual, float[] wanted) {
    boolean same = actual.length == wanted.length;
    for (int i = 0; same && i < wanted.length; i++) {
      same = Math.abs(actual[i] - wanted[i]) <= workload.tolerance();
    }
    if (!same) {
      throw new OclVisionException("its results differ from those of the built-in settings");
    }
  }
}
