package org.oclvision.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.UnknownFieldSet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import org.oclvision.BadFileException;
import org.oclvision.net.schema.Onnx;
import org.oclvision.testing.TempFolder;
import org.oclvision.testing.TextFiles;
import org.testng.annotations.Test;

public class OnnxFilesTest {
  private static final String X = "x";

  private static void assertRefused(String cause, Function<OnnxModel, String> layers) {
    OnnxModel net = new OnnxModel(13);
    net.input(X, List.of(-1, 3, -1, -1));
    TextFiles.assertRefused(
        net.write(List.of(layers.apply(net))).weights(), NetworkModel::readOnnx, cause);
  }

  @Test
  public void whatMightChangeTheResultIsRefusedByName() {
    assertRefused(
        "layer \"v0\" (LSTM): this kind of layer is not supported", net -> net.node("LSTM", X));
    assertRefused(
        "(Relu): it has the unknown attributes [slope]",
        net -> net.node("Relu", Map.of("slope", 1f), X));
    assertRefused(
        "its attribute alpha has the wrong type", net -> net.node("Elu", Map.of("alpha", 1), X));
    assertRefused(
        "its weights may depend on the input's size, but not its values",
        net -> net.node("Conv", X, X));
    assertRefused("no earlier layer writes its input \"y\"", net -> net.node("Relu", "y"));
    assertRefused(
        "the domain com.example is not supported",
        net -> {
          String output = net.node("Relu", X);
          net.graph.getNodeBuilder(0).setDomain("com.example");
          return output;
        });
    assertRefused(
        "its Graph has the unknown fields [15]",
        net -> {
          UnknownFieldSet.Field sparse = UnknownFieldSet.Field.newBuilder().addVarint(1).build();
          net.graph.setUnknownFields(UnknownFieldSet.newBuilder().addField(15, sparse).build());
          return net.node("Relu", X);
        });
  }

  @Test
  public void misshapenWeightsAreRefusedAtLoad() {
    assertRefused(
        "(Conv): its weights take 4 channels, and its input has 3",
        net -> net.node("Conv", X, net.random(0, 1, 8, 4, 3, 3)));
    assertRefused(
        "a bias of 7 does not fit 8 output channels",
        net -> net.node("Conv", X, net.random(0, 1, 8, 3, 3, 3), net.random(0, 1, 7)));
    assertRefused(
        "layer \"w0\" (weights): its data is not that of 3x1x1 FLOAT",
        net -> net.node("Mul", X, net.floats(new float[2], 3, 1, 1)));
  }

  @Test
  public void openSizesHideNoFaultAndCauseNone() {
    OnnxModel batched = new OnnxModel(13);
    String product =
        batched.node("MatMul", batched.input(X, List.of(-1, 5)), batched.random(0, 1, 4, 2));
    TextFiles.assertRefused(
        batched.write(List.of(product)).weights(),
        NetworkModel::readOnnx,
        "its weights take 4 numbers, and its input has 5");

    OnnxModel open = new OnnxModel(13);
    String doubled =
        open.node(
            "Conv",
            open.input(X, List.of(-1, -1, -1, -1)),
            open.floats(new float[] {2}, 1, 1, 1, 1));
    assertThat(open.write(List.of(doubled)).run(Tensor.counting(1, 1, 1, 2)).values())
        .containsExactly(2, 4);
  }

  @Test
  public void aSmallFileCannotFillTheHeap() {
    OnnxModel net = new OnnxModel(13);
    String sum =
        net.node(
            "Add",
            net.input(X, List.of(1)),
            net.node("ConstantOfShape", net.integers(20_000, 20_000)));
    TextFiles.assertRefused(
        net.write(List.of(sum)).weights(), NetworkModel::readOnnx, "the limit of 64 MiB");
  }

  @Test
  public void aFileCutAnywhereIsRefused() {
    OnnxModel net = new OnnxModel(13);
    net.input(X, List.of(1, 2));
    byte[] whole = net.toBytes(List.of(net.node("Mul", X, net.random(0, 1, 2))));
    for (int length = 0; length < whole.length; length++) {
      TextFiles.assertRefused(
          TextFiles.write(Arrays.copyOf(whole, length), ".onnx"),
          NetworkModel::readOnnx,
          "cut off");
    }
  }

  @Test
  public void damageGivesAModelOrAClearError() throws IOException {
    Random random = new Random(1);
    int refused = 0;
    for (int seed = 0; seed < 8; seed++) {
      Onnx.Model whole =
          Onnx.Model.parseFrom(Files.readAllBytes(new RandomOnnxGraph(seed).grow().weights()));
      for (int trial = 0; trial < 40; trial++) {
        Onnx.Model.Builder model = whole.toBuilder();
        Onnx.Graph.Builder graph = model.getGraphBuilder();
        Onnx.Node other = graph.getNode(random.nextInt(graph.getNodeCount()));
        Onnx.Node.Builder node = graph.getNodeBuilder(random.nextInt(graph.getNodeCount()));
        switch (trial % 4) {
          case 0 ->
              node.setOpType(other.getOpType())
                  .clearAttribute()
                  .addAllAttribute(other.getAttributeList());
          case 1 ->
              node.setInput(
                  random.nextInt(node.getInputCount()), other.getInput(other.getInputCount() - 1));
          case 2 -> node.getAttributeBuilderList().forEach(it -> it.setI(random.nextInt(9) - 4));
          default -> node.getAttributeBuilderList().forEach(it -> it.addInts(-1));
        }
        try {
          NetworkModel.readOnnx(TextFiles.write(model.build().toByteArray(), ".onnx"));
        } catch (BadFileException e) {
          refused++;
        }
      }
    }
    assertThat(refused).isGreaterThan(100);
  }

  @Test
  public void weightsOfEveryTypeAndStorageAreRead() {
    OnnxModel net = new OnnxModel(13);
    net.input(X, List.of(2));
    String listed = net.tensor(OnnxModel.FLOAT, 2).addFloatData(OnnxModel.bytesOf(2, 3)).getName();
    String halves = net.tensor(10, 2).addInt32Data(0xc100).addInt32Data(0x0001).getName();
    String doubles = net.tensor(11, 1).setRawData(OnnxModel.bytesOf(0, 2.25f)).getName();
    ModelFile model =
        net.write(
            List.of(net.node("Mul", net.node("Mul", net.node("Mul", X, listed), halves), doubles)));
    assertThat(model.run(Tensor.counting(2)).values())
        .containsExactly(1 * 2 * -2.5f * 4, 2 * 3 * 0x1p-24f * 4);
  }

  @Test
  public void externalWeightsComeFromTheModelsFolderOnly() throws IOException {
    try (TempFolder folder = new TempFolder()) {
      Path data = folder.resolve("model.data");
      Files.write(data, OnnxModel.bytesOf(0, 5, 7).toByteArray());
      assertThat(external(folder.path(), "model.data").run(Tensor.counting(2)).values())
          .containsExactly(5, 14);
      assertThat(NetworkModel.onnxWeightFiles(folder.resolve("model.onnx"))).containsExactly(data);

      Path inner = Files.createDirectory(folder.resolve("inner"));
      for (String location : List.of("../model.data", data.toString())) {
        TextFiles.assertRefused(
            external(inner, location).weights(),
            NetworkModel::readOnnx,
            "outside the model's folder");
        TextFiles.assertRefused(
            inner.resolve("model.onnx"),
            NetworkModel::onnxWeightFiles,
            "outside the model's folder");
      }
      assertThatThrownBy(external(inner, "model.data")::read)
          .hasMessageContaining("model.data: no such file");
      Files.write(data, new byte[8]);
      assertThatThrownBy(external(folder.path(), "model.data")::read)
          .hasMessageContaining(data + ": it is cut off");
    }
  }

  private static ModelFile external(Path folder, String location) throws IOException {
    OnnxModel net = new OnnxModel(18);
    net.input(X, List.of(2));
    Onnx.Tensor.Builder tensor = net.tensor(OnnxModel.FLOAT, 2).setDataLocation(1);
    tensor.addExternalDataBuilder().setKey("location").setValue(location);
    tensor.addExternalDataBuilder().setKey("offset").setValue("4");
    byte[] bytes = net.toBytes(List.of(net.node("Mul", X, tensor.getName())));
    return new ModelFile(null, Files.write(folder.resolve("model.onnx"), bytes));
  }
}
