package org.oclvision.cli.pose;

import java.util.List;
import java.util.function.UnaryOperator;
import org.oclvision.PixelImage;
import org.oclvision.cli.support.UsageException;
import org.oclvision.pose.Keypoint;
import org.oclvision.pose.Person;
import org.oclvision.pose.PoseAnalysis;

/** The units of coordinates, in the order of OpenPose's {@code --keypoint_scale}. */
enum KeypointScale {
  IMAGE,
  NET,
  /** Pictures have the size of the image. */
  PICTURE,
  ZERO_TO_ONE,
  MINUS_ONE_TO_ONE;

  static KeypointScale numbered(int number) {
    if (number < 0 || number >= values().length) {
      throw new UsageException("--keypoint_scale is from 0 to 4, not " + number);
    }
    return values()[number];
  }

  /** The same people and candidates in these units, without the heatmaps. */
  PoseAnalysis apply(PoseAnalysis found, PixelImage image) {
    UnaryOperator<Keypoint> convert =
        point ->
            new Keypoint(
                point.part(),
                convert(point.x(), image.width(), found.pixelSize()),
                convert(point.y(), image.height(), found.pixelSize()),
                point.score());
    List<Person> people =
        found.people().stream()
            .map(
                it ->
                    new Person(
                        it.layout(), it.keypoints().stream().map(convert).toList(), it.score()))
            .toList();
    List<Keypoint> candidates = found.candidates().stream().map(convert).toList();
    return new PoseAnalysis(
        found.layout(),
        people,
        candidates,
        found.netWidth(),
        found.netHeight(),
        found.pixelSize(),
        List.of());
  }

  private float convert(float coordinate, int side, double pixelSize) {
    return switch (this) {
      case IMAGE, PICTURE -> coordinate;
      case NET -> (float) (coordinate / pixelSize);
      case ZERO_TO_ONE -> coordinate / Math.max(1, side - 1);
      case MINUS_ONE_TO_ONE -> 2 * coordinate / Math.max(1, side - 1) - 1;
    };
  }
}
