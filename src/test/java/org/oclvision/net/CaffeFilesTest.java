package org.oclvision.net;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.oclvision.net.schema.Caffemodel;
import org.oclvision.tensor.Precision;
import org.oclvision.testing.TestDevices;
import org.oclvision.testing.TextFiles;
import org.testng.annotations.Test;

public class CaffeFilesTest {
  private static final String INPUT = "input: \"x\" input_shape { dim: 1 dim: 2 dim: 1 dim: 1 }\n";
  private static final String NET =
      INPUT
          + """
          # A comment.
          layer {
          \tname: "mix" type: "Convolution" bottom: "x" top: "y"
            param { lr_mult: 1 decay_mult: 0 }
            convolution_param: { num_output: 1 kernel_size: 1 weight_filler { type: 'msra' } }
          }
          layer { name: "relu" type: "ReLU" bottom: "y" top: "y" }
          layer { name: "loss" type: "SoftmaxWithLoss" bottom: "y" top: "loss" include { phase: TRAIN } }
          """;

  private static Caffemodel.Blob blob(float[] values, int... shape) {
    Caffemodel.Blob.Builder blob = Caffemodel.Blob.newBuilder().addData(OnnxModel.bytesOf(values));
    Arrays.stream(shape).forEach(blob.getShapeBuilder()::addDim);
    return blob.build();
  }

  private static Path weights(String layer, Caffemodel.Blob... blobs) {
    Caffemodel.Net.Builder net = Caffemodel.Net.newBuilder();
    net.addLayerBuilder().setName(layer).addAllBlobs(List.of(blobs));
    return TextFiles.write(net.build().toByteArray(), ".caffemodel");
  }

  private static Path mix() {
    return weights("mix", blob(new float[] {3, -4}, 1, 2, 1, 1), blob(new float[] {1}, 1));
  }

  private static float[] run(Path prototxt, Path weights, Tensor input) {
    return new ModelFile(prototxt, weights).run(input).values();
  }

  @Test
  public void aPrototxtIsReadHoweverItWasSaved() {
    for (Path prototxt : TextFiles.asPeopleSave(NET)) {
      assertThat(run(prototxt, mix(), Tensor.of(new float[] {5, 1, 2, 9}, 1, 2, 1, 2)))
          .containsExactly(8, 0);
    }
  }

  @Test
  public void v1FilesAreRead() {
    String text =
        """
        input: "x" input_dim: 1 input_dim: 2 input_dim: 1 input_dim: 1
        layers { name: "fc" type: INNER_PRODUCT bottom: "x" top: "y" blobs_lr: 1 weight_decay: 0
                 inner_product_param { num_output: 2 } }
        layers { name: "relu" type: RELU bottom: "y" top: "y" relu_param { negative_slope: 0.5 } }
        """;
    Caffemodel.Blob.Builder old = Caffemodel.Blob.newBuilder().setNum(1).setChannels(1).setWidth(2);
    Caffemodel.Net.Builder net = Caffemodel.Net.newBuilder();
    net.addLayersBuilder()
        .setName("fc")
        .addBlobs(old.clone().setHeight(2).addData(OnnxModel.bytesOf(1, 2, -3, -4)))
        .addBlobs(old.clone().setHeight(1).addDoubleData(10).addDoubleData(1));
    Path weights = TextFiles.write(net.build().toByteArray(), ".caffemodel");
    assertThat(run(TextFiles.write(text), weights, Tensor.counting(1, 2, 1, 1)))
        .containsExactly(15, -5);
    assertRefused(
        text.replace("RELU", "MVN"), "layer \"relu\" (MVN): this kind of layer is not supported");
  }

  @Test
  public void batchNormDividesByItsThirdBlob() {
    Path prototxt =
        TextFiles.write(
            INPUT
                + "layer { name: 'bn' type: 'BatchNorm' bottom: 'x' top: 'y' batch_norm_param { eps: 1 } }");
    Caffemodel.Blob sums = blob(new float[] {-10, 40}, 2);
    Caffemodel.Blob squares = blob(new float[] {30, 150}, 2);
    Tensor input = Tensor.counting(1, 2, 1, 1);
    assertThat(run(prototxt, weights("bn", sums, squares, blob(new float[] {10}, 1)), input))
        .containsExactly(1, -0.5f);
    assertThat(run(prototxt, weights("bn", sums, squares, blob(new float[] {0}, 1)), input))
        .containsExactly(1, 2);
  }

  @Test
  public void theAveragesDivisorCountsPaddingButNotOverhang() {
    float[] ones = new float[16];
    Arrays.fill(ones, 1);
    assertThat(
            single(
                "type: 'Pooling' pooling_param { pool: AVE kernel_size: 3 stride: 2 pad: 1 }",
                Tensor.of(ones, 1, 1, 4, 4)))
        .containsExactly(
            new float[] {4 / 9f, 2 / 3f, 1 / 3f, 2 / 3f, 1, 0.5f, 1 / 3f, 0.5f, 0.25f},
            within(1e-6f));
  }

  @Test
  public void layersThatOpenCvLacksFollowCaffe() {
    Tensor row = Tensor.counting(1, 1, 1, 3);
    assertThat(single("type: 'Clip' clip_param { min: 1.5 max: 2.5 }", row))
        .containsExactly(1.5f, 2, 2.5f);
    assertThat(single("type: 'Log' log_param { base: 2 scale: 3 shift: -1 }", row))
        .containsExactly(new float[] {1, 2.321928f, 3}, within(1e-5f));
    assertThat(
            single(
                "type: 'Pooling' pooling_param { kernel_h: 1 kernel_w: 2 stride: 2 round_mode: FLOOR }",
                row))
        .containsExactly(2);
    Path biased = TextFiles.write(INPUT + "layer { name: 'b' type: 'Bias' bottom: 'x' top: 'y' }");
    assertThat(
            run(biased, weights("b", blob(new float[] {10, 20}, 2)), Tensor.counting(1, 2, 1, 2)))
        .containsExactly(11, 12, 23, 24);
  }

  private static float[] single(String settings, Tensor input) {
    String text =
        "input: 'x' input_shape { dim: 1 dim: 1 dim: 4 dim: 4 } layer { name: 'a' bottom: 'x' top: 'y' "
            + settings
            + " }";
    return ModelFile.seeded(text).run(input).values();
  }

  @Test
  public void anActivationIsNotFusedIntoAValueThatIsReadElsewhere() {
    String text =
        NET.replace(
            "layer { name: \"relu\"",
            "layer { name: 'raw' type: 'Split' bottom: 'y' top: 'raw' } layer { name: \"relu\"");
    List<Tensor> results =
        new ModelFile(TextFiles.write(text), mix())
            .run(
                TestDevices.best(),
                Precision.FLOAT32,
                Tensor.counting(1, 2, 1, 1),
                List.of("raw", "y"));
    assertThat(results.get(0).values()).containsExactly(-4);
    assertThat(results.get(1).values()).containsExactly(0);
  }

  private static void assertRefused(String prototxt, String cause) {
    TextFiles.assertRefused(
        TextFiles.write(prototxt), file -> NetworkModel.readCaffe(file, mix()), cause);
  }

  @Test
  public void faultsOfThePrototxtNameTheLayer() {
    assertRefused(
        NET.replace("kernel_size: 1", "kernel_size: 1 hole: 2"),
        "layer \"mix\" (Convolution): line 6 has the unknown field hole");
    assertRefused(
        NET.replace("\"ReLU\"", "\"ROIPooling\" roi_pooling_param { pooled_w: 6 }"),
        "layer \"relu\" (ROIPooling): this kind of layer is not supported");
    assertRefused(NET + "quantize: true", "line 10 has the unknown field quantize");
    assertRefused(
        NET.replace("bottom: \"x\"", "bottom: \"z\""), "no earlier layer writes its input \"z\"");
    assertRefused(
        NET.replace("kernel_size: 1", "kernel_size: 1 stride: 0"),
        "(Convolution): its kernel, stride and dilation must be");
    assertRefused(NET.replace("num_output: 1", "num_output: 1 num_output: 2"), "num_output");
    assertRefused(NET.substring(0, NET.indexOf("param {")), "line 5");
    assertRefused("", "it declares no input");
  }

  @Test
  public void faultsOfTheWeightsNameTheLayer() throws IOException {
    Path prototxt = TextFiles.write(NET);
    Caffemodel.Blob filter = blob(new float[2], 1, 2, 1, 1);
    byte[] whole = Files.readAllBytes(mix());
    assertRefused(
        prototxt, weights("other", filter), "layer \"mix\" (Convolution): it has no weights");
    assertRefused(
        prototxt, weights("mix", filter), "its weights are [1x2x1x1], and it needs [1x2x1x1, 1]");
    assertRefused(
        prototxt,
        weights("mix", blob(new float[2], 2, 1, 1, 1), blob(new float[1], 1)),
        "its weights are [2x1x1x1, 1]");
    assertRefused(
        prototxt,
        weights("mix", blob(new float[1], 1, 2, 1, 1)),
        "a tensor of 1x2x1x1 holds 1 numbers");
    for (int length = 0; length < whole.length; length++) {
      assertRefused(
          prototxt, TextFiles.write(Arrays.copyOf(whole, length), ".caffemodel"), "cut off");
    }
    assertRefused(
        prototxt,
        TextFiles.write(Arrays.copyOf(whole, whole.length + 1), ".caffemodel"),
        "damaged");
    assertRefused(prototxt, prototxt.resolveSibling("absent.caffemodel"), "no such file");
  }

  private static void assertRefused(Path prototxt, Path weights, String cause) {
    TextFiles.assertRefused(weights, file -> NetworkModel.readCaffe(prototxt, file), cause);
  }

  @Test
  public void whatFailedDownloadsLeaveIsNamed() {
    for (String[] standIn :
        new String[][] {
          {
            "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n",
            "a Git LFS pointer"
          },
          {"\n\n<!DOCTYPE html>\n<html lang=\"en\">", "an HTML or XML page"}
        }) {
      Path file = TextFiles.write(standIn[0].getBytes(UTF_8), ".bin");
      assertRefused(standIn[0], standIn[1]);
      assertRefused(TextFiles.write(NET), file, standIn[1]);
      TextFiles.assertRefused(file, NetworkModel::readOnnx, standIn[1]);
    }
  }

  @Test
  public void aBinaryProtoIsOneBlob() {
    Path file = TextFiles.write(blob(new float[] {1, 2}, 1, 2, 1, 1).toByteArray(), ".binaryproto");
    try (Blob mean = Blob.readBinaryProto(TestDevices.best(), file)) {
      assertThat(mean.shape()).containsExactly(1, 2, 1, 1);
      assertThat(mean.toArray()).containsExactly(1, 2);
    }
    TextFiles.assertRefused(
        mix(), other -> Blob.readBinaryProto(TestDevices.best(), other), "no blob");
  }
}
