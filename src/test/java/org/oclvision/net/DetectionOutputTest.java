package org.oclvision.net;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.oclvision.Accelerator;
import org.oclvision.Schedule;
import org.oclvision.net.seeded.NetText;
import org.oclvision.tensor.Precision;
import org.oclvision.testing.TestDevices;
import org.testng.annotations.Test;

/** SSD's priors, decoding, suppression and choice, against OpenCV. */
public class DetectionOutputTest {
  private static final int CLASSES = 3;
  private static final int PRIORS_PER_CELL = 4;
  private static final String VARIANCES =
      "variance: 0.1 variance: 0.15 variance: 0.2 variance: 0.3";
  private static final List<String> OUTPUT = List.of("boxes");

  static final List<String> SETTINGS =
      List.of(
          "code_type: CENTER_SIZE keep_top_k: 30 confidence_threshold: 0.2 nms_param { nms_threshold: 0.3 top_k: 70 }",
          "code_type: CORNER keep_top_k: 500 confidence_threshold: 0.9 clip: true background_label_id: 2 nms_param { nms_threshold: 0.5 }",
          "code_type: CENTER_SIZE keep_top_k: 200 confidence_threshold: 0 variance_encoded_in_target: true share_location: false nms_param { nms_threshold: 0.1 }",
          "code_type: CENTER_SIZE keep_top_k: 5 confidence_threshold: 2 nms_param { nms_threshold: 0.5 }");

  /** Offsets and scores are slices of the input, so that both sides sort the very same numbers. */
  private static ModelFile detector(String settings, String variances, List<Integer> shape) {
    NetText net = new NetText();
    String input = net.input("input", shape);
    List<String> parts =
        net.layer(
            "parts",
            "Slice",
            "slice_param { slice_point: %s }".formatted(CLASSES * PRIORS_PER_CELL),
            List.of(input),
            List.of("s", "o"));
    String priors =
        net.layer(
            "priors",
            "PriorBox",
            "prior_box_param { min_size: 2 max_size: 4 aspect_ratio: 2 clip: true %s }"
                .formatted(variances),
            List.of(input, input));
    List<String> bottoms =
        List.of(
            net.layer("offsets", "Flatten", "", parts.subList(1, 2)),
            net.layer("scores", "Flatten", "", parts.subList(0, 1)),
            priors);
    // OpenCV has no defaults for these.
    for (String field : List.of("share_location: true", "background_label_id: 0")) {
      settings += settings.contains(field.split(":")[0]) ? "" : " " + field;
    }
    net.layer(
        "boxes",
        "DetectionOutput",
        "detection_output_param { num_classes: %s %s }".formatted(CLASSES, settings),
        bottoms);
    return ModelFile.seeded(net);
  }

  private static Tensor noise(String settings, int batch, int width) {
    int offsets = settings.contains("share_location: false") ? 4 * CLASSES : 4;
    return Tensor.noise(batch, (CLASSES + offsets) * PRIORS_PER_CELL, 5, width);
  }

  static void compare(Accelerator accelerator, String settings, int width) {
    Tensor input = noise(settings, 2, width);
    ModelFile model = detector(settings, VARIANCES, input.shape());
    Tensor found = model.run(accelerator, Precision.FLOAT32, input, OUTPUT).get(0);
    // OpenCV takes this flag only with priors that have no variances; ones mean the same.
    String flag = "variance_encoded_in_target: true";
    ModelFile plain =
        settings.contains(flag)
            ? detector(settings.replace(flag, ""), "variance: 1", input.shape())
            : model;
    Tensor expected = plain.runInOpenCv(input, OUTPUT).get(0);
    assertThat(found.shape()).as(settings).isEqualTo(expected.shape());
    assertThat(found.distanceFrom(expected)).as(settings).isLessThan(1e-6);
  }

  @Test(dataProvider = "schedules", dataProviderClass = TestDevices.class)
  public void rowsAreOpenCvs(Schedule schedule) {
    SETTINGS.forEach(settings -> compare(TestDevices.with(schedule), settings, 13));
  }

  @Test
  public void aDecayingThresholdSuppressesMore() {
    assertThat(count("nms_param { nms_threshold: 1 }"))
        .isEqualTo((CLASSES - 1) * 5 * 6 * PRIORS_PER_CELL);
    // After the first box, 0.8 becomes 0.4 and stays.
    assertThat(count("nms_param { nms_threshold: 0.8 eta: 0.5 }"))
        .isEqualTo(count("nms_param { nms_threshold: 0.4 }"))
        .isLessThan(count("nms_param { nms_threshold: 0.8 }"));
  }

  private static int count(String settings) {
    Tensor input = noise(settings, 1, 6);
    float[] rows =
        detector("code_type: CORNER_SIZE " + settings, VARIANCES, input.shape())
            .run(input)
            .values();
    int count = 0;
    for (int row = 0; row < rows.length; row += 7) {
      count += rows[row + 1] > 0 ? 1 : 0;
    }
    return count;
  }
}
