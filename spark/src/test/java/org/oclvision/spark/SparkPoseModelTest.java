package org.oclvision.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.oclvision.spark.Local.SPARK;
import static org.oclvision.testing.TestImages.noise;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.Row;
import org.oclvision.BadFileException;
import org.oclvision.HostImage;
import org.oclvision.PixelFormat;
import org.oclvision.net.NetworkModel;
import org.oclvision.net.schema.Onnx;
import org.oclvision.opencv.ImageFiles;
import org.oclvision.pose.PoseAnalysis;
import org.oclvision.pose.PoseEstimator;
import org.oclvision.pose.PoseOptions;
import org.oclvision.tensor.Precision;
import org.oclvision.testing.TempFolder;
import org.testng.annotations.Test;

public class SparkPoseModelTest {
  @Test
  public void onnxWeightsTravelWithPrecisionAndHeatmaps() throws IOException {
    PoseOptions options = PoseOptions.builder().netResolution(48, 32).heatmaps(true).build();
    HostImage image = noise(60, 40, PixelFormat.BGR8, 1);
    try (TempFolder folder = new TempFolder()) {
      SparkPoseModel model;
      PoseAnalysis expected;
      try (TempFolder gone = new TempFolder()) {
        Path file = writeOnnx(gone);
        model = SparkPoseModel.readOnnx(SPARK, "file:" + file).withPrecision(Precision.FLOAT16);
        try (PoseEstimator local =
            PoseEstimator.create(Local.DEVICE, NetworkModel.readOnnx(file), Precision.FLOAT16)) {
          expected = local.analyze(image, options);
        }
      }
      ImageFiles.write(folder.resolve("a.png"), image);
      Row pose =
          ImageColumn.of(ImageFolders.list(SPARK, folder.path().toString()), "path")
              .estimatePoses(model, options)
              .first()
              .getAs("pose");
      Local.assertSamePeople(pose, expected);
      Row heatmaps = pose.getAs("heatmaps");
      assertThat(List.of(heatmaps.get(0), heatmaps.get(1), heatmaps.get(2)))
          .containsExactly(48, 32, expected.pixelSize());
      List<scala.collection.Seq<Float>> channels = heatmaps.getList(3);
      assertThat(channels).hasSize(57);
      float[] last = expected.heatmaps().get(56).toFloatArray();
      assertThat(channels.get(56).size()).isEqualTo(last.length);
      for (int i = 0; i < last.length; i++) {
        assertThat(channels.get(56).apply(i)).isEqualTo(last[i]);
      }
    }
  }

  @Test
  public void theDriverNamesABadFile() throws IOException {
    try (TempFolder folder = new TempFolder()) {
      Samples.writePoseModel(folder.path());
      Path weights = folder.resolve(Samples.WEIGHTS);
      Files.write(weights, Samples.firstHalf(Files.readAllBytes(weights)));
      assertThatThrownBy(() -> Samples.poseModel(SPARK, folder.path()))
          .isInstanceOf(BadFileException.class)
          .hasMessageStartingWith(weights + ": ")
          .hasMessageContaining("cut off");
      Path onnx = writeOnnx(folder);
      Files.delete(folder.resolve("data/weights"));
      assertThatThrownBy(() -> SparkPoseModel.readOnnx(SPARK, onnx.toString()))
          .hasMessage(folder.resolve("data/weights") + ": no such file");
    }
  }

  /** One 1x1 convolution with a stride of 8, whose weights are in a file of their own. */
  private static Path writeOnnx(TempFolder folder) throws IOException {
    Files.createDirectory(folder.resolve("data"));
    Files.write(
        folder.resolve("data/weights"), noise(57, 3, PixelFormat.GRAY_FLOAT, 1).buffer().array());
    Onnx.Model.Builder model = Onnx.Model.newBuilder();
    model.addOpsetImportBuilder().setVersion(18);
    Onnx.Graph.Builder graph = model.getGraphBuilder();
    var input = graph.addInputBuilder().setName("x").getTypeBuilder().getTensorTypeBuilder();
    for (int size : new int[] {1, 3, 32, 48}) {
      input.setElemType(1).getShapeBuilder().addDimBuilder().setDimValue(size);
    }
    graph
        .addInitializerBuilder()
        .setName("w")
        .setDataType(1)
        .addAllDims(List.of(57L, 3L, 1L, 1L))
        .setDataLocation(1)
        .addExternalDataBuilder()
        .setKey("location")
        .setValue("data/weights");
    graph
        .addNodeBuilder()
        .setOpType("Conv")
        .addAllInput(List.of("x", "w"))
        .addOutput("y")
        .addAttributeBuilder()
        .setName("strides")
        .setType(7)
        .addAllInts(List.of(8L, 8L));
    graph.addOutputBuilder().setName("y");
    return Files.write(folder.resolve("pose.onnx"), model.build().toByteArray());
  }
}
