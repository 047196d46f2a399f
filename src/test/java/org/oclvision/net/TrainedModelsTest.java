package org.oclvision.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.oclvision.Accelerator;
import org.oclvision.Schedule;
import org.oclvision.net.schema.Caffemodel;
import org.oclvision.tensor.Precision;
import org.oclvision.testing.SharedData;
import org.oclvision.testing.TestDevices;
import org.oclvision.testing.TextFiles;
import org.testng.Reporter;
import org.testng.annotations.DataProvider;
import org.testng.annotations.Test;

/** Published models, unconverted, against OpenCV 4.13. */
public class TrainedModelsTest {
  private static final String POSE = "pose/lightweight_openpose/pose_deploy";
  private static final String YUFACE = "caffe/yuface/yufacedetectnet-open-v1";

  record Case(
      String model,
      int channels,
      int width,
      int height,
      double mean,
      double scale,
      String layers) {}

  private static final List<Case> CASES =
      List.of(
          new Case("caffe/mtcnn/det1", 3, 57, 40, 127.5, 1 / 128.0, "prob1 conv4-2"),
          new Case("caffe/mtcnn/det2", 3, 24, 24, 127.5, 1 / 128.0, "prob1 conv5-2"),
          new Case("caffe/mtcnn/det3", 3, 48, 48, 127.5, 1 / 128.0, "prob1 conv6-2 conv6-3"),
          new Case("caffe/wechat/sr", 1, 96, 64, 0, 1 / 255.0, "fc"),
          new Case(
              "caffe/wechat/detect",
              1,
              384,
              384,
              0,
              1 / 255.0,
              "mbox_loc mbox_conf_flatten mbox_priorbox"),
          new Case(YUFACE, 3, 320, 240, 117, 1, "mbox_loc mbox_conf_flatten mbox_priorbox"),
          new Case("caffe/ultraface/RFB-320", 3, 320, 240, 127, 1 / 128.0, "boxes scores"),
          new Case("onnx/version-RFB-320.onnx", 3, 320, 240, 127, 1 / 128.0, "boxes scores"),
          new Case("onnx/mnist-8.onnx", 1, 28, 28, 0, 1 / 255.0, "Plus214_Output_0"),
          new Case(POSE, 3, 168, 120, 128, 1 / 256.0, "net_output"));

  @DataProvider
  public Object[] cases() {
    return CASES.toArray();
  }

  @Test(dataProvider = "cases")
  public void agreesWithOpenCv(Case it) {
    compare(TestDevices.best(), it);
  }

  @Test(dataProvider = "cases", groups = "slow")
  public void agreesWithOpenCvOnThePortableSchedule(Case it) {
    compare(TestDevices.with(Schedule.GPU), it);
  }

  private static void compare(Accelerator accelerator, Case it) {
    Tensor input = Photos.batch(List.of(536), it.channels, it.width, it.height, it.mean, it.scale);
    double[] distances =
        ModelFile.shared(it.model).assertAgrees(accelerator, input, List.of(it.layers.split(" ")));
    Reporter.log(it.model + " " + Arrays.toString(distances), 2, true);
  }

  @DataProvider
  public Object[][] openPose() {
    // With OpenCV's name for the last layer.
    return new Object[][] {
      {"pose/body_25/pose_deploy", "net_output"},
      {"pose/coco/pose_deploy_linevec", "concat_stage7"},
      {"pose/mpi/pose_deploy_linevec", "concat_stage7"},
      {"pose/mpi/pose_deploy_linevec_faster_4_stages", "concat_stage7"},
      {"face/pose_deploy", "net_output"},
      {"hand/pose_deploy", "net_output"}
    };
  }

  @Test(dataProvider = "openPose", groups = "slow")
  public void openPoseRunsWithSeededWeights(String name, String last) throws IOException {
    Path prototxt = SharedData.path("nets/openpose/models/" + name + ".prototxt");
    ModelFile model = ModelFile.seeded(prototxt);
    assertThat(model.read().outputNames()).containsExactly("net_output");
    double[] distances =
        model.assertAgrees(TestDevices.best(), Tensor.noise(1, 3, 48, 56), List.of(last));
    Reporter.log(name + " " + Arrays.toString(distances), 2, true);
    Files.delete(model.weights());
  }

  /** https://github.com/opencv/opencv/issues/10970 */
  @Test
  public void eachItemOfABatchGetsItsOwnResult() {
    assertItemsStandAlone("caffe/mtcnn/det2", 3, 24, 24, "prob1");
    Tensor batch = Photos.batch(List.of(192, 241, 536), 3, 24, 24, 127.5, 1 / 128.0);
    float[] rows = run(ModelFile.shared("caffe/mtcnn/det2"), batch, "prob1").values();
    for (int item = 0; item < 3; item++) {
      assertThat(rows[2 * item] + rows[2 * item + 1]).isCloseTo(1, within(1e-6f));
    }
  }

  @Test
  public void modelsExportedForOneItemTakeBatches() {
    assertItemsStandAlone("onnx/mnist-8.onnx", 1, 28, 28, "Plus214_Output_0");
    assertItemsStandAlone("onnx/version-RFB-320.onnx", 3, 320, 240, "boxes");
  }

  private static void assertItemsStandAlone(
      String name, int channels, int width, int height, String blob) {
    ModelFile model = ModelFile.shared(name);
    List<Integer> photos = List.of(192, 241, 536);
    Tensor together =
        run(model, Photos.batch(photos, channels, width, height, 127.5, 1 / 128.0), blob);
    assertThat(together.shape().get(0)).isEqualTo(photos.size());
    for (int i = 0; i < photos.size(); i++) {
      Tensor photo =
          Photos.batch(photos.subList(i, i + 1), channels, width, height, 127.5, 1 / 128.0);
      assertThat(together.item(i).distanceFrom(run(model, photo, blob))).isLessThan(1e-5);
    }
  }

  /** https://github.com/opencv/opencv/issues/10465 */
  @Test(dataProvider = "schedules", dataProviderClass = TestDevices.class)
  public void ssdFindsTheThreeFaces(Schedule schedule) {
    ModelFile model = ModelFile.shared(YUFACE);
    Tensor photo = Photos.batch(List.of(536), 3, 320, 240, 117, 1);
    List<String> output = List.of("detection_out");
    Tensor expected = model.runInOpenCv(photo, output).get(0);
    for (Precision precision : Precision.values()) {
      Tensor found = model.run(TestDevices.with(schedule), precision, photo, output).get(0);
      List<Float> scores = new ArrayList<>();
      IntStream.range(0, found.shape().get(2))
          .forEach(row -> scores.add(found.values()[7 * row + 2]));
      assertThat(scores.stream().filter(score -> score > 0.5).map(score -> Math.round(score * 100)))
          .containsExactly(96, 94, 88);
      assertThat(found.shape()).isEqualTo(expected.shape());
      // Halves may swap two faint boxes whose scores are nearly equal.
      int compared = precision == Precision.FLOAT32 ? found.values().length : 3 * 7;
      assertThat(found.first(compared).distanceFrom(expected.first(compared)))
          .isLessThan(ModelFile.tolerance(precision));
    }
  }

  /** https://github.com/CMU-Perceptual-Computing-Lab/openpose/issues/899 */
  @Test
  public void aBrokenDownloadNamesTheFirstLayerWithoutWeights() throws IOException {
    ModelFile model = ModelFile.shared(POSE);
    byte[] whole = Files.readAllBytes(model.weights());
    Caffemodel.Net net = Caffemodel.Net.parseFrom(whole);
    IntUnaryOperator endOfLayer =
        i ->
            net.toBuilder()
                .clearLayer()
                .addAllLayer(net.getLayerList().subList(0, i + 1))
                .build()
                .getSerializedSize();
    for (int length : new int[] {0, 1 << 20, endOfLayer.applyAsInt(4)}) {
      String missing =
          IntStream.range(0, net.getLayerCount())
              .filter(i -> net.getLayer(i).getBlobsCount() > 0 && endOfLayer.applyAsInt(i) > length)
              .mapToObj(i -> net.getLayer(i).getName())
              .findFirst()
              .orElseThrow();
      TextFiles.assertRefused(
          TextFiles.write(Arrays.copyOf(whole, length), ".caffemodel"),
          cut -> NetworkModel.readCaffe(model.prototxt(), cut),
          "layer \"" + missing + "\" (Convolution): it has no weights; the file is cut off");
    }
  }

  private static Tensor run(ModelFile model, Tensor input, String blob) {
    return model.run(TestDevices.best(), Precision.FLOAT32, input, List.of(blob)).get(0);
  }
}
