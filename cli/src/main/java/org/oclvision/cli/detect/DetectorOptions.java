package org.oclvision.cli.detect;

import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.oclvision.cli.support.Size;
import org.oclvision.cli.support.UsageException;
import org.oclvision.hog.HogGeometry;
import org.oclvision.hog.HogGeometry.Extent;
import org.oclvision.hog.HogModel;
import picocli.CommandLine.Option;

/** The options that choose a HOG detector. */
public final class DetectorOptions {
  @Option(
      names = "--detector",
      paramLabel = "NAME|FILE",
      description = "people (the default), daimler, or a HOGDescriptor, SVM or float-list file.")
  String detector = "people";

  @Option(
      names = "--window",
      paramLabel = "WxH",
      description = "The window that an SVM or float-list file was trained on.")
  @Nullable Size window;

  @Option(names = "--block", paramLabel = "WxH", description = "Its block. Default: 16.")
  @Nullable Size block;

  @Option(
      names = "--block-stride",
      paramLabel = "XxY",
      description = "Its block stride. Default: 8.")
  @Nullable Size blockStride;

  @Option(names = "--cell", paramLabel = "WxH", description = "Its cell. Default: 8.")
  @Nullable Size cell;

  @Option(names = "--bins", paramLabel = "N", description = "Its number of bins. Default: 9.")
  @Nullable Integer bins;

  @Option(names = "--signed", description = "Its gradients span 360 degrees.")
  @Nullable Boolean signed;

  @Option(
      names = "--gamma",
      negatable = true,
      description = "Gamma correction. Default: the detector's own, or on if it records none.")
  @Nullable Boolean gamma;

  /** Stands for no file if the detector is built in. */
  public Path file() {
    return Path.of(detector);
  }

  /** Throws {@link IllegalArgumentException} for a geometry that cannot be. */
  public HogModel model() {
    HogModel model =
        switch (detector) {
          case "people" -> builtIn(HogModel.people());
          case "daimler" -> builtIn(HogModel.daimler());
          default -> read(file());
        };
    return gamma == null ? model : model.withGamma(gamma);
  }

  private HogModel builtIn(HogModel model) {
    Extent own = model.geometry().window();
    if (describesBlocks() || (window != null && !extent(window).equals(own))) {
      throw new UsageException(
          "the " + detector + " detector has its own geometry, with a window of " + own);
    }
    return model;
  }

  private HogModel read(Path file) {
    if (window == null) {
      if (describesBlocks()) {
        throw new UsageException(
            "--block, --block-stride, --cell, --bins and --signed need --window");
      }
      return HogModel.read(file);
    }
    if (!describesBlocks()) {
      return HogModel.read(file, extent(window));
    }
    HogGeometry.Builder geometry = HogGeometry.builder().window(window.width(), window.height());
    Optional.ofNullable(block).ifPresent(size -> geometry.block(size.width(), size.height()));
    Optional.ofNullable(blockStride).ifPresent(by -> geometry.blockStride(by.width(), by.height()));
    Optional.ofNullable(cell).ifPresent(size -> geometry.cell(size.width(), size.height()));
    Optional.ofNullable(bins).ifPresent(geometry::bins);
    Optional.ofNullable(signed).ifPresent(geometry::signedGradients);
    Optional.ofNullable(gamma).ifPresent(geometry::gamma);
    return HogModel.read(file, geometry.build());
  }

  private boolean describesBlocks() {
    return Stream.of(block, blockStride, cell, bins, signed).anyMatch(Objects::nonNull);
  }

  private static Extent extent(Size size) {
    return new Extent(size.width(), size.height());
  }
}
