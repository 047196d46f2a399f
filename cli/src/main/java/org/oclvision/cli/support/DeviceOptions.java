package org.oclvision.cli.support;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.oclvision.Accelerator;
import org.oclvision.AcceleratorOptions;
import org.oclvision.AcceleratorPool;
import org.oclvision.ComputeDevice;
import org.oclvision.Schedule;
import picocli.CommandLine.Option;

/** The options that choose and tune a device. Every command mixes them in. */
public final class DeviceOptions {
  @Option(
      names = "--device",
      paramLabel = "DEVICE",
      description =
          "An index, gpu, cpu, fpga, or part of a name. Default: the best one. detect and pose"
              + " take several.")
  List<String> devices = new ArrayList<>();

  @Option(
      names = "--schedule",
      paramLabel = "NAME",
      description = "Forces the kernels' schedule: cpu, gpu or nvidia.")
  @Nullable Schedule schedule;

  @Option(
      names = "--tune",
      paramLabel = "NAME=N",
      split = ",",
      description = "Replaces a value of kernels/tuning.properties, named as FEATURE.NAME.")
  Map<String, Integer> tuning = new LinkedHashMap<>();

  @Option(
      names = "--binary",
      paramLabel = "FILE",
      description = "Takes the kernels from this file, and never compiles. May be repeated.")
  List<Path> binaries = new ArrayList<>();

  @Option(
      names = "--in-flight",
      paramLabel = "N",
      description = "How many frames a device works on at once. Default: ${DEFAULT-VALUE}.")
  int framesInFlight = AcceleratorOptions.builder().build().framesInFlight();

  public int framesInFlight() {
    return framesInFlight;
  }

  /** Whether {@code --device} was given. */
  public boolean namesDevice() {
    return !devices.isEmpty();
  }

  public boolean namesSeveralDevices() {
    return devices.size() > 1;
  }

  /**
   * These options for a run of frames, each of which is staged by its own thread: a crew of copying
   * threads would take cores from the decoders. Frames that are timed go one at a time.
   */
  public DeviceOptions forFrames(boolean timed) {
    DeviceOptions copy = new DeviceOptions();
    copy.devices = devices;
    copy.schedule = schedule;
    copy.binaries = binaries;
    copy.framesInFlight = timed ? 1 : framesInFlight;
    copy.tuning.put("transfer.THREADS", 1);
    copy.tuning.putAll(tuning);
    return copy;
  }

  /** Opens all the devices that were named. */
  public <F> AcceleratorPool<F> openPool(Function<Accelerator, F> setUp) {
    List<ComputeDevice> named = new ArrayList<>();
    for (String request : devices) {
      try (Accelerator found = open(builder().device(request))) {
        named.add(found.device());
      }
    }
    return AcceleratorPool.open(named, withBinaries(builder()).build(), setUp);
  }

  /** Opens the chosen device and names it on standard error. */
  public Accelerator open(Terminal terminal) {
    return announced(terminal, "Device ", open());
  }

  public Accelerator open() {
    return open(withBinaries(chosen()));
  }

  /** Opens the chosen device, and leaves the binaries to {@link #openScoring}. */
  public Accelerator openWithoutBinaries(Terminal terminal) {
    return announced(terminal, "Device ", open(chosen()));
  }

  /** Opens a second device, with the binaries and its own schedule. */
  public Accelerator openScoring(Terminal terminal, String request) {
    AcceleratorOptions.Builder options = withBinaries(AcceleratorOptions.builder().device(request));
    return announced(terminal, "Scoring device ", open(options));
  }

  /** Opens the chosen device so that features ask for their programs, but build none. */
  public Accelerator openWithoutCompiler(Terminal terminal) {
    return announced(terminal, "Device ", open(chosen().withoutCompiler()));
  }

  public Accelerator openWithoutSavedTuning(Terminal terminal) {
    return announced(terminal, "Device ", open(chosen().withoutSavedTuning()));
  }

  public boolean namesSchedule() {
    return schedule != null;
  }

  public boolean namesTuning() {
    return !tuning.isEmpty();
  }

  public boolean namesBinaries() {
    return !binaries.isEmpty();
  }

  /** Opens any device with the schedule and tuning that were asked for. */
  public Accelerator open(ComputeDevice other) {
    return open(builder().device(other));
  }

  private static Accelerator open(AcceleratorOptions.Builder options) {
    return UsageException.checking(() -> Accelerator.open(options.build()));
  }

  private static Accelerator announced(Terminal terminal, String role, Accelerator accelerator) {
    terminal.note(role + accelerator.device());
    return accelerator;
  }

  private AcceleratorOptions.Builder withBinaries(AcceleratorOptions.Builder options) {
    binaries.forEach(options::binary);
    return options;
  }

  private AcceleratorOptions.Builder chosen() {
    if (namesSeveralDevices()) {
      throw new UsageException("this takes one --device, not " + String.join(" and ", devices));
    }
    return devices.isEmpty() ? builder() : builder().device(devices.get(0));
  }

  private AcceleratorOptions.Builder builder() {
    AcceleratorOptions.Builder builder =
        UsageException.checking(() -> AcceleratorOptions.builder().framesInFlight(framesInFlight));
    tuning.forEach(builder::tune);
    return schedule == null ? builder : builder.schedule(schedule);
  }
}
