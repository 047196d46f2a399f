package org.oclvision.cli.tune;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.oclvision.Accelerator;
import org.oclvision.AcceleratorOptions;
import org.oclvision.cli.bench.Stopwatch;
import org.oclvision.cli.support.Owner;

/** A workload, ready to run on an accelerator with one candidate's settings. */
final class Contender extends Owner {
  private static final int FEWEST_PAIRS = 5;
  private static final double HOPELESS = 2;

  private final Accelerator accelerator;
  private final Workload.Trial trial;

  Contender(AcceleratorOptions options, Workload workload, boolean small) {
    accelerator = own(Accelerator.open(options));
    try {
      trial = workload.prepare(accelerator, this, small);
      millis();
    } catch (RuntimeException | Error e) {
      close();
      throw e;
    }
  }

  Map<String, Integer> tuning() {
    return accelerator.tuning();
  }

  Workload.Trial trial() {
    return trial;
  }

  /**
   * The median ratio of this one's time to the other's. They take turns, so that a change of clock
   * or load falls on both alike.
   */
  double timeOver(Contender other, double seconds) {
    List<Double> ratios = new ArrayList<>();
    long start = System.nanoTime();
    while (ratios.size() < FEWEST_PAIRS || System.nanoTime() - start < seconds * 1e9) {
      ratios.add(warmMillis() / other.warmMillis());
      if (ratios.size() == 2 && Math.min(ratios.get(0), ratios.get(1)) > HOPELESS) {
        break;
      }
    }
    ratios.sort(null);
    return ratios.get(ratios.size() / 2);
  }

  /** The first run after the other's pays for a GPU's switch of context. */
  private double warmMillis() {
    return Math.min(millis(), millis());
  }

  private double millis() {
    return Stopwatch.millis(
        () -> {
          trial.timed().run();
          accelerator.finish();
        });
  }
}
