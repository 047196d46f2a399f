package org.oclvision.cli.tune;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.oclvision.Accelerator;
import org.oclvision.AcceleratorOptions;
import org.oclvision.ComputeDevice;
import org.oclvision.DeviceKind;
import org.oclvision.Schedule;
import org.oclvision.cli.support.Command;
import org.oclvision.cli.support.DeviceOptions;
import org.oclvision.cli.support.Terminal;
import org.oclvision.cli.support.Units;
import org.oclvision.cli.support.UsageException;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Searches schedules and tile sizes, and saves the best as the device's defaults. */
@CommandLine.Command(
    name = "tune",
    description =
        "Finds the fastest schedule and tile sizes for a device, and keeps them in the cache.")
public final class TuneCommand implements Command {
  /** All features share a schedule, so another must win clearly, and lose badly at none. */
  private static final double WORTHWHILE_SCHEDULE = 0.9;

  private static final double WORST_LOSS = 1.5;

  @Parameters(
      paramLabel = "FEATURE",
      description = "${COMPLETION-CANDIDATES}. Default: all, and the schedule.")
  List<Feature> named = new ArrayList<>();

  @Option(
      names = "--seconds",
      paramLabel = "S",
      description = "How long to time each candidate. Default: 0.3.")
  double seconds = 0.3;

  @Option(names = "--reset", description = "Goes back to the built-in settings.")
  boolean reset;

  @Mixin DeviceOptions deviceOptions = new DeviceOptions();

  /** What can be tuned. */
  enum Feature {
    HOG,
    WARP,
    DEPTH,
    NET,
    TRANSFER;

    Workload workload() {
      return switch (this) {
        case HOG -> new HogWorkload();
        case WARP -> new WarpWorkload();
        case DEPTH -> new DepthWorkload();
        case NET -> new NetWorkload();
        case TRANSFER -> new TransferWorkload();
      };
    }

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  @Override
  public void run(Terminal terminal) {
    if (!(seconds >= 0 && seconds <= 60)) {
      throw new UsageException("--seconds must be from 0 to 60, not " + seconds);
    }
    if (deviceOptions.namesTuning()) {
      throw new UsageException("tune saves only what it has checked, so it cannot take --tune");
    }
    if (deviceOptions.namesBinaries()) {
      throw new UsageException("tune builds kernels, so it cannot take --binary");
    }
    if (AcceleratorOptions.builder().build().cacheFolder().isEmpty()) {
      throw new UsageException("tune keeps its results in the program cache, which is off");
    }
    ComputeDevice device;
    Schedule schedule;
    Map<String, Integer> kept;
    try (Accelerator current = deviceOptions.open(terminal)) {
      device = current.device();
      schedule = current.schedule();
      kept = new TreeMap<>(current.tuning());
    }
    List<Feature> features =
        named.isEmpty() ? List.of(Feature.values()) : named.stream().distinct().toList();
    if (named.isEmpty()) {
      kept.clear();
      if (!deviceOptions.namesSchedule()) {
        schedule = bestSchedule(terminal, device);
      }
      save(device, schedule, kept);
    }
    for (Feature feature : features) {
      Workload workload = feature.workload();
      kept.keySet()
          .removeIf(name -> workload.prefixes().contains(name.substring(0, name.indexOf('.'))));
      if (!reset) {
        kept.putAll(search(terminal, feature, workload, device, schedule));
      }
      // After each feature, so that a search that is stopped keeps what it has found.
      save(device, schedule, kept);
    }
  }

  private Map<String, Integer> search(
      Terminal terminal,
      Feature feature,
      Workload workload,
      ComputeDevice device,
      Schedule schedule) {
    AcceleratorOptions options = builtIn(device).schedule(schedule).build();
    try (Search search = new Search(options, workload, isSmall(device), seconds, terminal::note)) {
      List<Map<String, Integer>> candidates = search.candidates(schedule);
      try (var progress = terminal.progress("Tuning " + feature, candidates.size())) {
        for (Map<String, Integer> choice : candidates) {
          search.consider(choice);
          progress.step();
        }
      }
      terminal.result(
          search.chosen().isEmpty()
              ? feature + ": the built-in settings are the fastest"
              : feature
                  + ": "
                  + Units.rounded(search.speedUp())
                  + " times as fast with "
                  + search.chosen());
      return search.chosen();
    }
  }

  private Schedule bestSchedule(Terminal terminal, ComputeDevice device) {
    Schedule own;
    try (Accelerator plain = Accelerator.open(builtIn(device).build())) {
      own = plain.schedule();
    }
    // The CPU's long single work-items could trip the watchdog of a GPU that drives a display.
    boolean better = own != Schedule.GPU && !reset && portableIsFaster(terminal, device);
    Schedule best = better ? Schedule.GPU : own;
    terminal.result("schedule: " + best.name().toLowerCase(Locale.ROOT));
    return best;
  }

  private boolean portableIsFaster(Terminal terminal, ComputeDevice device) {
    List<Feature> features = List.of(Feature.DEPTH, Feature.WARP, Feature.NET, Feature.HOG);

    double product = 1;
    for (Feature feature : features) {
      try (Search search =
          new Search(
              builtIn(device).build(),
              feature.workload(),
              isSmall(device),
              seconds,
              line -> terminal.note(feature + " with " + line))) {
        double ratio = search.timeOf(Schedule.GPU).orElse(Double.POSITIVE_INFINITY);
        if (ratio > WORST_LOSS) {
          return false;
        }
        product *= ratio;
      }
    }
    return Math.pow(product, 1.0 / features.size()) < WORTHWHILE_SCHEDULE;
  }

  private static boolean isSmall(ComputeDevice device) {
    return device.kind() != DeviceKind.GPU;
  }

  private static void save(ComputeDevice device, Schedule schedule, Map<String, Integer> values) {
    AcceleratorOptions.Builder options = builtIn(device).schedule(schedule);
    values.forEach(options::tune);
    try (Accelerator tuned = Accelerator.open(options.build())) {
      tuned.saveTuning();
    }
  }

  private static AcceleratorOptions.Builder builtIn(ComputeDevice device) {
    return AcceleratorOptions.builder().device(device).withoutSavedTuning();
  }
}
