package org.oclvision.cli.bench;

import java.nio.file.Path;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.oclvision.cli.scenes.StreetScene;
import org.oclvision.cli.support.OutputFiles;
import org.oclvision.cli.support.UsageException;
import org.oclvision.opencv.ImageFiles;
import picocli.CommandLine.Option;

/** Rotations beside OpenCV and NPP. */
final class WarpSuite implements Suite {
  private static final int LONGEST_CHAIN = 1000;

  enum Part {
    PHASES,
    RATES,
    FORMATS
  }

  @Option(
      names = "--chain",
      paramLabel = "N",
      description = "warp: rotations in a row. Default: 4.")
  int chain = 4;

  @Option(names = "--save", paramLabel = "DIR", description = "warp: keeps the rotated TIFFs.")
  @Nullable Path saveFolder;

  @Option(
      names = "--parts",
      paramLabel = "PART",
      split = ",",
      description = "warp: phases, rates or formats. Default: phases, and rates without --image.")
  @Nullable Set<Part> parts;

  @Override
  public String name() {
    return "warp";
  }

  @Override
  public void run(Bench bench) {
    if (chain < 1 || chain > LONGEST_CHAIN) {
      throw new UsageException("--chain must be from 1 to " + LONGEST_CHAIN + ", not " + chain);
    }
    Set<Part> usual = EnumSet.of(Part.PHASES, bench.image.isEmpty() ? Part.RATES : Part.PHASES);
    for (Part part : EnumSet.copyOf(parts != null ? parts : usual)) {
      if (part == Part.PHASES) {
        timePhases(bench);
        continue;
      }
      try (WarpRates rates = new WarpRates(bench)) {
        if (part == Part.RATES) {
          rates.headlines();
        } else {
          rates.sweep();
        }
      }
    }
  }

  private void timePhases(Bench bench) {
    Path folder = saveFolder == null ? null : OutputFiles.createFolder(saveFolder);
    new WarpPhases(bench, bench.image.orElseGet(WarpSuite::drawnTiff), chain, folder).run();
  }

  private static Path drawnTiff() {
    Path file = OutputFiles.temporary(".tif");
    ImageFiles.write(file, StreetScene.draw(1920, 1080));
    return file;
  }
}
