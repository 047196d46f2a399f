package org.oclvision.cli.demo;

import java.nio.file.Path;
import java.util.Objects;
import java.util.function.Supplier;
import org.oclvision.Accelerator;
import org.oclvision.HostImage;
import org.oclvision.PixelImage;
import org.oclvision.cli.bench.Stopwatch;
import org.oclvision.cli.support.Terminal;
import org.oclvision.cli.support.TimingsOption;
import org.oclvision.cli.support.Units;
import org.oclvision.opencv.ImageFiles;

/** What the parts of the demo work with. The scene is 8-bit BGR. */
record Demo(Terminal terminal, Accelerator accelerator, HostImage scene, Path folder) {
  /** Runs work that waits for the device, prints its times, and returns its result. */
  <T> T time(String label, Supplier<T> work) {
    Runnable discarding = () -> Objects.requireNonNull(work.get());
    String first = Units.rounded(Stopwatch.millis(discarding));
    String warm = Units.rounded(Stopwatch.millis(discarding));
    terminal.result(
        "%s: %s ms (the first call, which prepares the kernels, took %s ms)"
            .formatted(label, warm, first));
    say(TimingsOption.describe(accelerator.time(discarding)));
    return work.get();
  }

  /** Prints a line under the last label. */
  void say(String finding) {
    terminal.result("  " + finding);
  }

  void save(String name, PixelImage picture) {
    ImageFiles.write(folder.resolve(name), picture);
    say("wrote " + folder.resolve(name));
  }
}
