package org.oclvision.cli.register;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.oclvision.PixelFormat;
import org.oclvision.cli.support.Inputs;
import org.oclvision.cli.support.OutputFiles;
import org.oclvision.cli.support.Terminal;
import org.oclvision.cli.support.UsageException;

/** Finds each depth frame's other inputs, and names its results. */
final class FrameFiles {
  private final Map<Product, Path> products;
  private final Optional<Companions> colors;
  private final Optional<Companions> labels;
  private final OutputFiles outputs;

  /** Checks the options against the frames, before any work is spent. */
  FrameFiles(FileOptions options, List<Path> frames, Terminal terminal) {
    products = options.products();
    colors =
        Optional.ofNullable(options.color)
            .map(path -> new Companions(path, "colou?r|rgb", frames, terminal));
    labels =
        Optional.ofNullable(options.labels)
            .map(path -> new Companions(path, "labels?", frames, terminal));
    List<Path> inputs = new ArrayList<>(frames);
    colors.ifPresent(found -> inputs.addAll(found.files()));
    labels.ifPresent(found -> inputs.addAll(found.files()));
    outputs = new OutputFiles(inputs);
    products.forEach(
        (product, path) -> {
          if (!isFolder(path)) {
            if (frames.size() > 1) {
              throw new UsageException(
                  "%s is one file; name a folder for %s frames".formatted(path, frames.size()));
            }
            product.requireFits(outputs.claim(path));
          }
        });
  }

  Optional<Path> colorOf(Path frame) {
    return colors.map(found -> found.of(frame));
  }

  Optional<Path> labelsOf(Path frame) {
    return labels.map(found -> found.of(frame));
  }

  /** The files to write for one frame, in folders that now exist. */
  Map<Product, Path> claimResults(Path frame, PixelFormat depth) {
    Map<Product, Path> results = new EnumMap<>(products);
    results.replaceAll(
        (product, path) ->
            isFolder(path)
                ? outputs.claimIn(
                    OutputFiles.createFolder(path), Inputs.stem(frame), product.ending(depth))
                : path);
    return results;
  }

  /** A path with an extension is a file, unless it is an existing folder. "run.2" has none. */
  private static boolean isFolder(Path path) {
    return Files.isDirectory(path) || !Inputs.extension(path).matches("[a-z][a-z0-9]*");
  }
}
