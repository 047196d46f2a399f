package org.oclvision.cli.support;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.oclvision.Accelerator;
import org.oclvision.AcceleratorOptions;
import org.oclvision.ComputeDevice;
import org.oclvision.Schedule;
import picocli.CommandLine.Option;

/** The options that choose and tune a device. Every command mixes them in. */
public final class DeviceOptions {
  @Option(
      names = "--device",
      paramLabel = "DEVICE",
      description = "An index, gpu, cpu, fpga, or part of a name. Default: the best one.")
  @Nullable String device;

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

  /** Whether {@code --device} was given. */
  public boolean namesDevice() {
    return device != null;
  }

  /** Opens the chosen device and names it on standard error. */
  public Accelerator open(Terminal terminal) {
    Accelerator accelerator = open();
    terminal.note("Device " + accelerator.device());
    return accelerator;
  }

  public Accelerator open() {
    return open(device == null ? builder() : builder().device(device));
  }

  /** Opens any device with the schedule and tuning that were asked for. */
  public Accelerator open(ComputeDevice other) {
    return open(builder().device(other));
  }

  private static Accelerator open(AcceleratorOptions.Builder options) {
    return UsageException.checking(() -> Accelerator.open(options.build()));
  }

  private AcceleratorOptions.Builder builder() {
    AcceleratorOptions.Builder builder = AcceleratorOptions.builder();
    tuning.forEach(builder::tune);
    return schedule == null ? builder : builder.schedule(schedule);
  }
}
