package org.oclvision.net;

import com.google.protobuf.ByteString;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.oclvision.net.schema.Onnx;
import org.oclvision.testing.TextFiles;

/** Writes ONNX files. Each method returns the name of the value that it adds. */
final class OnnxModel {
  static final int FLOAT = 1;
  static final int INT64 = 7;

  final Onnx.Model.Builder model = Onnx.Model.newBuilder().setIrVersion(8);
  final Onnx.Graph.Builder graph = model.getGraphBuilder();
  private int names;

  OnnxModel(int opset) {
    model.addOpsetImportBuilder().setVersion(opset);
  }

  /** A size of -1 is left open. */
  String input(String name, List<Integer> shape) {
    Onnx.ValueInfo.TensorType.Builder type =
        graph
            .addInputBuilder()
            .setName(name)
            .getTypeBuilder()
            .getTensorTypeBuilder()
            .setElemType(FLOAT);
    for (int size : shape) {
      Onnx.ValueInfo.Dimension.Builder axis = type.getShapeBuilder().addDimBuilder();
      if (size < 0) {
        axis.setDimParam("open");
      } else {
        axis.setDimValue(size);
      }
    }
    return name;
  }

  Onnx.Tensor.Builder tensor(int type, int... shape) {
    Onnx.Tensor.Builder tensor =
        graph.addInitializerBuilder().setName("w" + names++).setDataType(type);
    Arrays.stream(shape).forEach(tensor::addDims);
    return tensor;
  }

  static ByteString bytesOf(float... values) {
    ByteBuffer bytes = ByteBuffer.allocate(4 * values.length).order(ByteOrder.LITTLE_ENDIAN);
    bytes.asFloatBuffer().put(values);
    return ByteString.copyFrom(bytes);
  }

  String floats(float[] values, int... shape) {
    return tensor(FLOAT, shape).setRawData(bytesOf(values)).getName();
  }

  String scalar(float value) {
    return floats(new float[] {value});
  }

  /** Uniform, within {@code spread} of {@code center}. */
  String random(double center, double spread, int... shape) {
    float[] values = Tensor.noise(names, Arrays.stream(shape).boxed().toList()).values();
    for (int i = 0; i < values.length; i++) {
      values[i] = (float) (center + spread * values[i]);
    }
    return floats(values, shape);
  }

  String integers(long... values) {
    return tensor(INT64, values.length)
        .addAllInt64Data(Arrays.stream(values).boxed().toList())
        .getName();
  }

  String node(String operator, String... inputs) {
    return node(operator, Map.of(), inputs);
  }

  /** An attribute is an Integer, a Float, a String or a List of Integers. */
  String node(String operator, Map<String, ?> attributes, String... inputs) {
    String name = "v" + names++;
    Onnx.Node.Builder node =
        graph.addNodeBuilder().setOpType(operator).addOutput(name).addAllInput(List.of(inputs));
    attributes.forEach(
        (key, value) -> {
          Onnx.Attribute.Builder attribute = node.addAttributeBuilder().setName(key);
          if (value instanceof Float number) {
            attribute.setType(1).setF(number);
          } else if (value instanceof Integer number) {
            attribute.setType(2).setI(number);
          } else if (value instanceof String text) {
            attribute.setType(3).setS(text);
          } else {
            ((List<?>) value).forEach(number -> attribute.setType(7).addInts((Integer) number));
          }
        });
    return name;
  }

  /** Gives the last node one more output. */
  String nextOutput() {
    String name = "v" + names++;
    graph.getNodeBuilder(graph.getNodeCount() - 1).addOutput(name);
    return name;
  }

  byte[] toBytes(List<String> outputs) {
    graph.clearOutput();
    outputs.forEach(
        name ->
            graph
                .addOutputBuilder()
                .setName(name)
                .getTypeBuilder()
                .getTensorTypeBuilder()
                .setElemType(FLOAT)
                .getShapeBuilder());
    return model.build().toByteArray();
  }

  ModelFile write(List<String> outputs) {
    return new ModelFile(null, TextFiles.write(toBytes(outputs), ".onnx"));
  }
}
