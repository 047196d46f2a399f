package org.oclvision.cli.bench;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.oclvision.Accelerator;
import org.oclvision.HostImage;
import org.oclvision.PinnedImage;
import org.oclvision.cli.support.DeviceOptions;
import org.oclvision.cli.support.OutputFiles;
import org.oclvision.cli.support.Terminal;

/** What a suite works with: the command's options, and the report so far. */
final class Bench {
  final Terminal terminal;
  final DeviceOptions devices;
  final Stopwatch stopwatch;
  final OutputFiles outputs;
  final Optional<Path> image;
  private final List<Section> sections = new ArrayList<>();

  Bench(
      Terminal terminal,
      DeviceOptions devices,
      Stopwatch stopwatch,
      OutputFiles outputs,
      @Nullable Path image) {
    this.terminal = terminal;
    this.devices = devices;
    this.stopwatch = stopwatch;
    this.outputs = outputs;
    this.image = Optional.ofNullable(image);
  }

  /** Prints a section and keeps it for the files. A check that failed makes the exit status 1. */
  void report(Section section) {
    sections.add(section);
    terminal.result(section + "\n");
    section.checks().stream()
        .filter(check -> !check.passed())
        .forEach(check -> terminal.fail(section.title() + ": " + check.finding()));
  }

  static PinnedImage pinnedCopy(Accelerator accelerator, HostImage image) {
    PinnedImage copy = accelerator.allocatePinned(image.width(), image.height(), image.format());
    image.copyTo(copy);
    return copy;
  }

  List<Section> sections() {
    return List.copyOf(sections);
  }
}
