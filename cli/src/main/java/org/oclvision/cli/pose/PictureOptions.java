package org.oclvision.cli.pose;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.oclvision.HostImage;
import org.oclvision.PixelFormat;
import org.oclvision.PixelImage;
import org.oclvision.YuvImage;
import org.oclvision.cli.pictures.HeatmapPicture;
import org.oclvision.cli.pictures.PosePicture;
import org.oclvision.cli.support.UsageException;
import org.oclvision.pose.BodyLayout;
import org.oclvision.pose.PoseAnalysis;
import picocli.CommandLine.Option;

/** What the pictures show, and how. */
final class PictureOptions {
  /** OpenPose numbers these from 0, then the parts, then the limbs. */
  private static final List<String> OVERVIEWS =
      List.of("skeletons", "background", "parts", "fields");

  @Option(
      names = {"--part-to-show", "--part_to_show"},
      paramLabel = "WHAT",
      description =
          "skeletons (the default), parts, fields, background, a part such as left_wrist, a limb"
              + " such as neck-nose, or OpenPose's number.")
  String shown = OVERVIEWS.get(0);

  @Option(
      names = {"--render-threshold", "--render_threshold"},
      paramLabel = "T",
      description = "Draws the parts that score above T. Default: ${DEFAULT-VALUE}.")
  double threshold = PosePicture.THRESHOLD;

  @Option(
      names = {"--alpha-pose", "--alpha_pose"},
      paramLabel = "F",
      description = "The skeletons' opacity. Default: ${DEFAULT-VALUE}.")
  double poseOpacity = PosePicture.OPACITY;

  @Option(
      names = {"--alpha-heatmap", "--alpha_heatmap"},
      paramLabel = "F",
      description = "The maps' opacity. Default: ${DEFAULT-VALUE}.")
  double mapOpacity = HeatmapPicture.OPACITY;

  @Option(
      names = {"--disable-blending", "--disable_blending"},
      converter = FlagValues.Switch.class,
      description = "Draws on black instead of on the image.")
  boolean onBlack;

  void check(BodyLayout layout) {
    for (double value : new double[] {threshold, poseOpacity, mapOpacity}) {
      if (!(value >= 0 && value <= 1)) {
        throw new UsageException("opacities and --render_threshold are from 0 to 1, not " + value);
      }
    }
    numberIn(layout);
  }

  boolean needsHeatmaps(BodyLayout layout) {
    return numberIn(layout) != 0;
  }

  HostImage draw(PixelImage photo, PoseAnalysis analysis) {
    HostImage image = backdropOf(photo);
    BodyLayout layout = analysis.layout();
    int parts = layout.parts().size();
    int number = numberIn(layout);
    int part = number - OVERVIEWS.size();
    return switch (number) {
      case 0 -> PosePicture.draw(image, analysis.people(), threshold, poseOpacity);
      case 1 -> HeatmapPicture.ofHeatmaps(image, analysis, List.of(parts), mapOpacity);
      case 2 ->
          HeatmapPicture.ofHeatmaps(
              image, analysis, IntStream.range(0, parts).boxed().toList(), mapOpacity);
      case 3 -> HeatmapPicture.ofFields(image, analysis, layout.limbs(), mapOpacity);
      default ->
          part < parts
              ? HeatmapPicture.ofHeatmaps(image, analysis, List.of(part), mapOpacity)
              : HeatmapPicture.ofFields(
                  image, analysis, List.of(layout.limbs().get(part - parts)), mapOpacity);
    };
  }

  private HostImage backdropOf(PixelImage photo) {
    if (onBlack) {
      return HostImage.allocate(photo.width(), photo.height(), PixelFormat.BGR8);
    }
    return photo instanceof YuvImage yuv ? yuv.toBgr() : (HostImage) photo;
  }

  private int numberIn(BodyLayout layout) {
    List<String> parts =
        layout.parts().stream().map(it -> it.name().toLowerCase(Locale.ROOT)).toList();
    List<String> names = new ArrayList<>(OVERVIEWS);
    names.addAll(parts);
    layout.limbs().forEach(limb -> names.add(parts.get(limb.from()) + "-" + parts.get(limb.to())));
    int number =
        shown.matches("\\d{1,9}")
            ? Integer.parseInt(shown)
            : names.indexOf(shown.toLowerCase(Locale.ROOT));
    if (number < 0 || number >= names.size()) {
      throw new UsageException(
          "%s has no \"%s\" to show; choose 0 to %s, or one of %s"
              .formatted(layout, shown, names.size() - 1, String.join(", ", names)));
    }
    return number;
  }
}
