package org.oclvision.cli.support;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.oclvision.Accelerator;
import org.oclvision.AcceleratorOptions;
import org.oclvision.AcceleratorPool;
import org.oclvision.ComputeDevice;
import org.oclvision.OclVisionException;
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

  /** Opens the devices that were named. One that fails, now or later, is reported and left out. */
  public <F> AcceleratorPool<F> openPool(Terminal terminal, Function<Accelerator, F> setUp) {
    List<ComputeDevice> found = new ArrayList<>();
    for (String request : devices) {
      try (Accelerator accelerator = open(builder().device(request))) {
        found.add(accelerator.device());
      } catch (OclVisionException e) {
        terminal.fail(e);
      }
    }
    if (found.isEmpty()) {
      throw new OclVisionException("none of the devices can be used");
    }
    AcceleratorPool<F> pool = AcceleratorPool.open(found, withBinaries(builder()).build(), setUp);
    pool.onFailure(failure -> terminal.fail("going on without device " + failure.device()));
    pool.accelerators().forEach(accelerator -> announced(terminal, "Device ", accelerator));
    return pool;
  }

  /** Which device is chosen, once it has passed its test. */
  public ComputeDevice chosenDevice() {
    try (Accelerator accelerator = open()) {
      return accelerator.device();
    }
  }

  /** Opens the chosen device and names it on standard error. */
  public Accelerator open(Terminal terminal) {
    return announced(terminal, "Device ", open());
  }

  public Accelerator open() {
    return open(withBinaries(chosen()));
  }

  /** Opens the chosen device with further options, and without the binaries. */
  public Accelerator openWithoutBinaries(
      Terminal terminal, UnaryOperator<AcceleratorOptions.Builder> further) {
    return announced(terminal, "Device ", open(further.apply(chosen())));
  }

  /** Opens a second device, with the binaries and its own schedule. */
  public Accelerator openScoring(Terminal terminal, String request) {
    AcceleratorOptions.Builder options = withBinaries(AcceleratorOptions.builder().device(request));
    return announced(terminal, "Scoring device ", open(options));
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
