package org.oclvision.net;

import static org.oclvision.testing.TestImages.noise;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.oclvision.PixelFormat;
import org.oclvision.pose.BodyLayout;
import org.oclvision.pose.Person;
import org.oclvision.pose.Planted;
import org.oclvision.pose.PoseEstimator;
import org.oclvision.pose.PoseModels;
import org.oclvision.pose.PoseOptions;
import org.oclvision.pose.planted.PlantedMaps;
import org.oclvision.pose.planted.Skeletons;
import org.oclvision.testing.TestDevices;
import org.testng.annotations.Test;

/** Pose estimation with the outputs that ONNX exports have. */
public class OnnxPoseModelsTest {
  private static final int COLUMNS = 26;
  private static final int ROWS = 20;

  @Test
  public void oneOutputOrTwoOrTwoForEachStage() {
    List<Person> planted = Skeletons.crowd(BodyLayout.COCO, 2, 8 * COLUMNS, 8 * ROWS, 1);
    float[] maps = new PlantedMaps(BodyLayout.COCO, 8 * COLUMNS, 8 * ROWS).plant(planted).values();
    OnnxModel net = new OnnxModel(11);
    net.input("data", List.of(1, 3, 8 * ROWS, 8 * COLUMNS));
    String earlyHeatmaps = faint(net, 19);
    String earlyFields = faint(net, 38);
    String heatmaps = net.node("Add", earlyHeatmaps, channels(net, maps, 0, 19));
    String fields = net.node("Add", earlyFields, channels(net, maps, 19, 38));
    String joined = net.node("Concat", Map.of("axis", 1), heatmaps, fields);

    PoseOptions options = PoseOptions.builder().netResolution(8 * COLUMNS, 8 * ROWS).build();
    for (List<String> outputs :
        List.of(
            List.of(joined),
            List.of(fields, heatmaps),
            List.of(earlyHeatmaps, earlyFields, heatmaps, fields))) {
      NetworkModel model = PoseModels.readOnnx(net.write(outputs).weights());
      try (PoseEstimator estimator = PoseEstimator.create(TestDevices.best(), model)) {
        var image = noise(8 * COLUMNS, 8 * ROWS, PixelFormat.BGR8, 1);
        Planted.assertFound(estimator.estimate(image, options), planted, 1);
      }
    }
  }

  private static String faint(OnnxModel net, int channels) {
    String weights = net.random(0, 1e-4, channels, 3, 1, 1);
    return net.node("Conv", Map.of("strides", List.of(8, 8)), "data", weights);
  }

  private static String channels(OnnxModel net, float[] maps, int first, int count) {
    int plane = COLUMNS * ROWS;
    float[] values = Arrays.copyOfRange(maps, first * plane, (first + count) * plane);
    return net.floats(values, 1, count, ROWS, COLUMNS);
  }
}
