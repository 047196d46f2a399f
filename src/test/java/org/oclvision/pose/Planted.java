package org.oclvision.pose;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import org.oclvision.net.ModelFile;
import org.oclvision.net.NetworkModel;
import org.oclvision.pose.planted.PlantedMaps;
import org.oclvision.pose.planted.PlantedModel;
import org.oclvision.testing.TempFolder;

/** Models without trained weights, and a check that planted people came back. */
public final class Planted {
  /** Enlarging pulls a peak towards its cell's centre, by up to 1.3 pixels along each axis. */
  private static final double TOLERANCE = 2;

  private Planted() {}

  public static NetworkModel model(PlantedMaps maps) {
    try (TempFolder folder = new TempFolder()) {
      Path prototxt = folder.resolve("net.prototxt");
      Path weights = folder.resolve("net.caffemodel");
      PlantedModel.write(PlantedModel.smallestNet(maps.shape()[1]), maps, prototxt, weights);
      return PoseModels.readCaffe(prototxt, weights);
    }
  }

  public static NetworkModel seeded(Object prototxt) {
    ModelFile files = ModelFile.seeded(prototxt);
    return PoseModels.readCaffe(files.prototxt(), files.weights());
  }

  /** The planted ones are in the network's pixels. */
  public static void assertFound(List<Person> found, List<Person> planted, double pixelSize) {
    assertThat(found).hasSameSizeAs(planted);
    for (Person person : planted) {
      Keypoint first = person.keypoints().get(0);
      Person match =
          found.stream()
              .min(Comparator.comparingDouble(it -> distance(it, first, pixelSize)))
              .orElseThrow();
      assertThat(match.layout()).isEqualTo(person.layout());
      assertThat(match.keypoints()).hasSameSizeAs(person.keypoints());
      for (Keypoint point : person.keypoints()) {
        assertThat(distance(match, point, pixelSize)).as("%s", point).isLessThan(TOLERANCE);
      }
    }
  }

  /** OpenPose adds half a pixel of the image. */
  private static double distance(Person found, Keypoint planted, double pixelSize) {
    return found
        .keypoint(planted.part())
        .map(
            it ->
                Math.hypot(
                    (it.x() - 0.5) / pixelSize - planted.x(),
                    (it.y() - 0.5) / pixelSize - planted.y()))
        .orElse(Double.POSITIVE_INFINITY);
  }
}
