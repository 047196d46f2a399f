package org.oclvision.cli.register;

import java.nio.file.Path;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.oclvision.cli.support.UsageException;
import picocli.CommandLine.Option;

/** The options that name what is read and written beside each depth frame. */
final class FileOptions {
  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE|DIR",
      required = true,
      description = "The registered depth. With several frames, this and the next six are folders.")
  Path output = Path.of("");

  @Option(names = "--color", paramLabel = "IMAGE", description = "The colour camera's raw frame.")
  @Nullable Path color;

  @Option(
      names = "--preview",
      paramLabel = "FILE.png",
      description = "Saves the result in false colours, over --color if that is given.")
  @Nullable Path preview;

  @Option(
      names = "--cloud",
      paramLabel = "FILE.ply",
      description = "Saves a point cloud, coloured if --color is given.")
  @Nullable Path cloud;

  @Option(
      names = "--color-to-depth",
      paramLabel = "FILE.png",
      description = "Saves --color as the depth camera sees it, transparent where it is hidden.")
  @Nullable Path colorToDepth;

  @Option(names = "--labels", paramLabel = "IMAGE", description = "A label for each depth pixel.")
  @Nullable Path labels;

  @Option(
      names = "--registered-labels",
      paramLabel = "FILE.png",
      description = "Saves --labels as the colour camera sees them.")
  @Nullable Path registeredLabels;

  @Option(
      names = "--empty-label",
      paramLabel = "N",
      description = "The label of pixels without depth. Default: 0.")
  int emptyLabel;

  /** The results that were asked for, and where they go. */
  Map<Product, Path> products() {
    if (colorToDepth != null && color == null) {
      throw new UsageException("--color-to-depth needs --color");
    }
    if (color != null && preview == null && cloud == null && colorToDepth == null) {
      throw new UsageException("--color needs --preview, --cloud or --color-to-depth");
    }
    if ((labels == null) != (registeredLabels == null)) {
      throw new UsageException("--labels and --registered-labels go together");
    }
    Map<Product, Path> products = new EnumMap<>(Product.class);
    products.put(Product.DEPTH, output);
    Optional.ofNullable(preview).ifPresent(path -> products.put(Product.PREVIEW, path));
    Optional.ofNullable(cloud).ifPresent(path -> products.put(Product.CLOUD, path));
    Optional.ofNullable(colorToDepth).ifPresent(path -> products.put(Product.COLOR_TO_DEPTH, path));
    Optional.ofNullable(registeredLabels).ifPresent(path -> products.put(Product.LABELS, path));
    return products;
  }
}
