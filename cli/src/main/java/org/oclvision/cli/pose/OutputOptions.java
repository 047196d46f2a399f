package org.oclvision.cli.pose;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which files to write. */
final class OutputOptions {
  @Option(
      names = {"--write-json", "--write_json"},
      converter = FlagValues.OptionalPath.class,
      paramLabel = "DIR",
      description = "Saves OpenPose's NAME_keypoints.json for each image or frame.")
  @Nullable Path jsonFolder;

  @Option(
      names = {"--part-candidates", "--part_candidates"},
      converter = FlagValues.Switch.class,
      description = "Adds every peak to those files.")
  boolean candidates;

  @Option(
      names = {"--keypoint-scale", "--keypoint_scale"},
      paramLabel = "N",
      description = "0 or 2: the image's pixels, 1: the net's, 3: [0, 1], 4: [-1, 1].")
  int keypointScale;

  @Option(
      names = {"--write-coco-json", "--write_coco_json"},
      converter = FlagValues.OptionalPath.class,
      paramLabel = "FILE",
      description = "Saves all the people in COCO's results format.")
  @Nullable Path cocoFile;

  @Option(
      names = {"--write-images", "--write_images"},
      converter = FlagValues.OptionalPath.class,
      paramLabel = "DIR",
      description = "Saves pictures as OpenPose's NAME_rendered.png.")
  @Nullable Path renderFolder;

  @Option(
      names = {"--write-images-format", "--write_images_format"},
      paramLabel = "EXT",
      description = "Their format. Default: ${DEFAULT-VALUE}.")
  String renderFormat = "png";
}
