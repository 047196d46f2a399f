package org.oclvision.cli;

import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.oclvision.cli.support.Size;
import org.oclvision.cli.support.UsageException;
import org.oclvision.hog.Grouping;
import org.oclvision.hog.HogGeometry;
import org.oclvision.hog.HogGeometry.Extent;
import org.oclvision.hog.HogModel;
import org.oclvision.hog.HogSearch;
import picocli.CommandLine.Option;

/** The options that choose a HOG detector and say how it searches. */
final class HogOptions {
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

  @Option(
      names = "--stride",
      paramLabel = "N|XxY",
      description = "Pixels between windows. Default: the block stride, usually 8.")
  @Nullable Size stride;

  @Option(names = "--padding", paramLabel = "N|XxY", description = "Mirrored border. Default: 0.")
  Size padding = new Size(0, 0);

  @Option(names = "--scale", paramLabel = "F", description = "The pyramid's step. Default: 1.05.")
  double scale = HogSearch.defaults().scale();

  @Option(names = "--levels", paramLabel = "N", description = "The most levels. Default: 64.")
  @Nullable Integer levels;

  @Option(names = "--threshold", paramLabel = "T", description = "The lowest score. Default: 0.")
  double threshold = HogSearch.defaults().threshold();

  @Option(
      names = "--group",
      paramLabel = "N",
      description = "Averages similar boxes, and keeps groups of more than N hits. Default: 2.")
  @Nullable Integer group;

  @Option(
      names = "--mean-shift",
      paramLabel = "D",
      description =
          "Instead, keeps the peaks in the density of hits that are above D, such as 0.3.")
  @Nullable Double meanShift;

  @Option(
      names = "--suppress",
      paramLabel = "IOU",
      description = "Instead, drops hits that overlap a better one by more than IOU, such as 0.3.")
  @Nullable Double overlap;

  @Option(names = "--raw", description = "Instead, prints every hit.")
  @Nullable Boolean raw;

  HogModel model() {
    HogModel model =
        switch (detector) {
          case "people" -> builtIn(HogModel.people());
          case "daimler" -> builtIn(HogModel.daimler());
          default -> read(Path.of(detector));
        };
    return gamma == null ? model : model.withGamma(gamma);
  }

  HogSearch search() {
    HogSearch.Builder search = HogSearch.builder().scale(scale).threshold(threshold);
    Optional.ofNullable(stride).ifPresent(step -> search.stride(step.width(), step.height()));
    Optional.ofNullable(levels).ifPresent(search::levels);
    return search.padding(padding.width(), padding.height()).grouping(grouping()).build();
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

  private Grouping grouping() {
    if (Stream.of(group, meanShift, overlap, raw).filter(Objects::nonNull).count() > 1) {
      throw new UsageException("choose one of --group, --mean-shift, --suppress and --raw");
    }
    return Optional.ofNullable(group)
        .map(Grouping::similarBoxes)
        .or(() -> Optional.ofNullable(meanShift).map(Grouping::meanShift))
        .or(() -> Optional.ofNullable(overlap).map(Grouping::suppressOverlaps))
        .orElse(Boolean.TRUE.equals(raw) ? Grouping.none() : HogSearch.defaults().grouping());
  }

  private static Extent extent(Size size) {
    return new Extent(size.width(), size.height());
  }
}
