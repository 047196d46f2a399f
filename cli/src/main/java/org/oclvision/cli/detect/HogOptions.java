package org.oclvision.cli.detect;

import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.oclvision.cli.support.Size;
import org.oclvision.cli.support.UsageException;
import org.oclvision.hog.Grouping;
import org.oclvision.hog.HogSearch;
import picocli.CommandLine.Option;

/** The options that say how a HOG detector searches. */
final class HogOptions {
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

  HogSearch search() {
    HogSearch.Builder search = HogSearch.builder().scale(scale).threshold(threshold);
    Optional.ofNullable(stride).ifPresent(step -> search.stride(step.width(), step.height()));
    Optional.ofNullable(levels).ifPresent(search::levels);
    return search.padding(padding.width(), padding.height()).grouping(grouping()).build();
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
}
