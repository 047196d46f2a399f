package org.oclvision.internal;

import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.SortedMap;
import java.util.TreeMap;
import org.bytedeco.opencl.global.OpenCL;
import org.oclvision.AcceleratorOptions;
import org.oclvision.ComputeDevice;
import org.oclvision.DeviceKind;
import org.oclvision.Schedule;
import org.oclvision.internal.bindings.Native;

/** A device's schedule, and the tile sizes that kernels/tuning.properties gives that schedule. */
public final class Tuning {
  private static final int COMPUTE_CAPABILITY_MAJOR_NV = 0x4000;
  private static final int AMPERE = 8;
  private static final int HOPPER = 9;

  private final ComputeDevice device;
  private final Schedule schedule;
  private final boolean worksInHostMemory;
  private final Optional<Path> cacheFolder;
  private final Map<String, Integer> builtIn;
  private final boolean shapedBySaved;
  private final SortedMap<String, Integer> values = new TreeMap<>();

  Tuning(ComputeDevice device, AcceleratorOptions options) {
    this.device = device;
    Schedule own = scheduleOf(device);
    Optional<SavedTuning> saved =
        options
            .cacheFolder()
            .filter(folder -> options.usesSavedTuning())
            .flatMap(folder -> SavedTuning.find(folder, device));
    schedule = options.schedule().or(() -> saved.map(SavedTuning::schedule)).orElse(own);
    cacheFolder = options.cacheFolder();
    if (schedule == Schedule.NVIDIA && own != Schedule.NVIDIA) {
      throw new IllegalArgumentException("the nvidia schedule cannot run on " + device.name());
    }
    // A CPU that stands in for a GPU also transfers like one, so that tests cover that path.
    worksInHostMemory = device.sharesHostMemory() && options.schedule().orElse(own) == own;

    Properties table = new Properties();
    try {
      table.load(new StringReader(table()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    take(table, schedule == Schedule.CPU ? Schedule.CPU : Schedule.GPU);
    take(table, schedule);
    builtIn = Map.copyOf(values);
    saved
        .filter(it -> it.schedule() == schedule)
        .ifPresent(it -> it.values().forEach(this::override));
    shapedBySaved = !values.equals(builtIn) || (options.schedule().isEmpty() && schedule != own);
    options.tuning().forEach(this::override);
  }

  static String table() {
    return KernelSources.read("tuning.properties");
  }

  /** Every value in effect. */
  public Map<String, Integer> values() {
    return Collections.unmodifiableMap(values);
  }

  /** Whether a saved tuning makes any difference. */
  public boolean isShapedBySaved() {
    return shapedBySaved;
  }

  /** Makes these the device's defaults. */
  public Path save() {
    Map<String, Integer> changed = new TreeMap<>(values);
    changed.entrySet().removeAll(builtIn.entrySet());
    Path folder =
        cacheFolder.orElseThrow(() -> new IllegalStateException("the program cache is off"));
    return new SavedTuning(schedule, changed).write(folder, device);
  }

  public Schedule schedule() {
    return schedule;
  }

  /** One value, by a name such as "hog.SCORE_ROWS". */
  public int value(String name) {
    Integer value = values.get(name);
    if (value == null) {
      throw new IllegalArgumentException(
          "the " + schedule + " schedule has no " + name + "; it has " + values.keySet());
    }
    return value;
  }

  /** A feature's values, by their names without the feature's. */
  public Map<String, Integer> of(String feature) {
    Map<String, Integer> own = new TreeMap<>();
    values
        .subMap(feature + ".", feature + "/")
        .forEach((name, value) -> own.put(name.substring(feature.length() + 1), value));
    return own;
  }

  /** How many floats the device's own vector registers hold. */
  public int floatsPerVector() {
    return (int) Native.deviceNumber(device.index(), OpenCL.CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT);
  }

  /** Whether kernels may use {@link HopperPtx}. */
  public boolean targetsHopper() {
    return schedule == Schedule.NVIDIA && computeCapability(device) == HOPPER;
  }

  /**
   * PoCL 7 walks a buffer's sub-buffers without a lock while its own threads free them, and
   * crashes. PoCL 3 does not, and we have not tried those between.
   */
  public boolean hasSafeSubBuffers() {
    return !device.platform().equals("Portable Computing Language")
        || device.driverVersion().startsWith("3.");
  }

  boolean worksInHostMemory() {
    return worksInHostMemory;
  }

  private void override(String name, int value) {
    value(name);
    values.put(name, value);
  }

  private void take(Properties table, Schedule row) {
    String prefix = row.name().toLowerCase(Locale.ROOT) + ".";
    for (String key : table.stringPropertyNames()) {
      if (key.startsWith(prefix)) {
        values.put(key.substring(prefix.length()), Integer.valueOf(table.getProperty(key).strip()));
      }
    }
  }

  private static long computeCapability(ComputeDevice device) {
    return Native.deviceNumber(device.index(), COMPUTE_CAPABILITY_MAJOR_NV);
  }

  private static Schedule scheduleOf(ComputeDevice device) {
    if (device.kind() == DeviceKind.CPU || device.kind() == DeviceKind.FPGA) {
      return Schedule.CPU;
    }
    // Other drivers for NVIDIA's hardware, such as Mesa's, take no PTX.
    boolean takesOurPtx =
        device.platform().equals("NVIDIA CUDA") && computeCapability(device) >= AMPERE;
    return takesOurPtx ? Schedule.NVIDIA : Schedule.GPU;
  }
}
