package org.oclvision.cli.support;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.oclvision.Accelerator;
import org.oclvision.StageTimings;
import picocli.CommandLine.Option;

/** The {@code --timings} option. */
public final class TimingsOption {
  @Option(
      names = "--timings",
      description = "Prints the device's time for each stage to standard error.")
  boolean wanted;

  public boolean isWanted() {
    return wanted;
  }

  /** Runs {@code work}, and with the option prints one line of stage times under a label. */
  public <T> T around(Terminal terminal, Accelerator accelerator, String label, Supplier<T> work) {
    if (!wanted) {
      return work.get();
    }
    List<T> result = new ArrayList<>(1);
    StageTimings timings = accelerator.time(() -> result.add(work.get()));
    terminal.note(label + ": " + describe(timings));
    return result.get(0);
  }

  /** The total, then each stage. */
  public static String describe(StageTimings timings) {
    Map<String, Double> stages = new LinkedHashMap<>();
    timings.stages().forEach((stage, time) -> stages.put(stage, Units.toMillis(time)));
    return Units.rounded(Units.toMillis(timings.total()))
        + " ms on the device"
        + (stages.isEmpty() ? "" : " (" + Units.list(stages) + ")");
  }
}
