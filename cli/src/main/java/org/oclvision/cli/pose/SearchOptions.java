package org.oclvision.cli.pose;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.oclvision.cli.support.UsageException;
import org.oclvision.pose.PoseOptions;
import picocli.CommandLine.Option;

/** The options that become {@link PoseOptions}. */
final class SearchOptions {
  private static final Pattern RESOLUTION = Pattern.compile("(-?\\d{1,9})[xX×](-?\\d{1,9})");

  @Option(
      names = {"--net-resolution", "--net_resolution"},
      paramLabel = "WxH",
      description = "Multiples of 16; -1 follows the image. Default: ${DEFAULT-VALUE}.")
  String resolution = "-1x368";

  @Option(
      names = {"--net-resolution-dynamic", "--net_resolution_dynamic"},
      paramLabel = "F",
      description = "For images, holds the -1 to F times 16:9; 0 lifts that. Default: 1.")
  double aspectLimit = 1;

  @Option(
      names = {"--scale-number", "--scale_number"},
      paramLabel = "N",
      description = "Averages 1 to 8 scales. Default: 1.")
  int scales = 1;

  @Option(
      names = {"--scale-gap", "--scale_gap"},
      paramLabel = "F",
      description = "The step between scales. Default: ${DEFAULT-VALUE}.")
  double scaleGap = PoseOptions.defaults().scaleGap();

  @Option(
      names = {"--number-people-max", "--number_people_max"},
      paramLabel = "N",
      description = "Keeps the N most prominent people. Default: -1, for all.")
  int maxPeople = -1;

  @Option(
      names = {"--maximize-positives", "--maximize_positives"},
      converter = FlagValues.Switch.class,
      description = "Lowers the thresholds.")
  boolean maximizePositives;

  @Option(
      names = "--peak-threshold",
      paramLabel = "T",
      description = "What a heatmap's peak must exceed. Default: the model's.")
  @Nullable Double peakThreshold;

  /** For still images. */
  PoseOptions build() {
    Matcher sides = RESOLUTION.matcher(resolution.strip());
    if (!sides.matches()) {
      throw new UsageException("'" + resolution + "' is not a net resolution such as -1x368");
    }
    PoseOptions.Builder options =
        PoseOptions.builder()
            .netResolution(Integer.parseInt(sides.group(1)), Integer.parseInt(sides.group(2)))
            .aspectLimit(aspectLimit)
            .scales(scales, scaleGap)
            .maximizePositives(maximizePositives);
    if (maxPeople != -1) {
      options.maxPeople(maxPeople);
    }
    if (peakThreshold != null) {
      options.peakThreshold(peakThreshold);
    }
    return UsageException.checking(options::build);
  }
}
