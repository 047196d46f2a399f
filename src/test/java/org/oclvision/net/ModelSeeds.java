package org.oclvision.net;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Small models that hold every kind of layer between them. */
final class ModelSeeds {
  private static final int RANDOM_GRAPHS = 8;

  /** Of both formats. */
  static final int COUNT = 2 * (2 + RANDOM_GRAPHS);

  private static final String DETECTOR =
      """
      layer { name: "x" type: "Input" top: "x" input_param { shape { dim: [1, 2, 2, 2] } } }
      layer { name: "at" type: "InnerProduct" bottom: "x" top: "at" inner_product_param { num_output: 64 } }
      layer { name: "is" type: "InnerProduct" bottom: "x" top: "is" inner_product_param { num_output: 32 } }
      layer { name: "priors" type: "PriorBox" bottom: "x" bottom: "x" top: "priors" # A comment.
        prior_box_param { min_size: 1 max_size: 2 aspect_ratio: 2 variance: 0.1 } }
      layer { name: "found" type: "DetectionOutput" bottom: ["at", "is", "priors"] top: "found"
        include { phase: TEST } param { lr_mult: 1 }
        detection_output_param { num_classes: 2 keep_top_k: 3 nms_param { top_k: 5 } } }
      """;

  private static final String V1 =
      """
      input: 'x' input_dim: 1 input_dim: 2 input_dim: 3 input_dim: 3
      layers { name: 'c' type: CONVOLUTION bottom: 'x' top: 'y' blobs_lr: 1
               convolution_param < num_output: 2 kernel_size: 2 > }
      layers { name: 'r' type: RELU bottom: 'y' top: 'y' }
      """;

  private ModelSeeds() {}

  static List<ModelFile> caffe() {
    List<ModelFile> models =
        new ArrayList<>(List.of(ModelFile.seeded(DETECTOR), ModelFile.seeded(V1)));
    for (int seed = 0; seed < RANDOM_GRAPHS; seed++) {
      models.add(new RandomCaffeGraph(seed).grow());
    }
    return models;
  }

  static List<ModelFile> onnx() {
    List<ModelFile> models = new ArrayList<>(List.of(shapeArithmetic(), rearrangements()));
    for (int seed = 0; seed < RANDOM_GRAPHS; seed++) {
      models.add(new RandomOnnxGraph(seed).grow());
    }
    return models;
  }

  static byte[] bytesOf(Path file) {
    try {
      return Files.readAllBytes(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static ModelFile shapeArithmetic() {
    OnnxModel net = new OnnxModel(13);
    String x = net.input("x", List.of(-1, 4, 2, 2));
    String sizes = net.node("Shape", x);
    String range =
        net.node(
            "Range", net.integers(0), net.node("Gather", sizes, net.integers(1)), net.integers(1));
    String chosen =
        net.node("Where", net.node("Equal", range, net.integers(0)), net.integers(1), sizes);
    String ones =
        net.node(
            "Cast", Map.of("to", 7), net.node("Exp", net.node("ConstantOfShape", net.integers(4))));
    String grown = net.node("Expand", x, net.node("Mul", chosen, ones));
    String listed = net.node("Constant", Map.of("value_ints", List.of(0)));
    String flat = net.node("Concat", Map.of("axis", 0), listed, net.integers(-1));
    String halves = net.tensor(10, 2).addInt32Data(0xc100).addInt32Data(1).getName();
    return net.write(List.of(net.node("Reshape", net.node("Mul", grown, halves), flat)));
  }

  private static ModelFile rearrangements() {
    OnnxModel net = new OnnxModel(13);
    String x = net.input("x", List.of(1, 4, 2, 2));
    x =
        net.node(
            "Tile", net.node("DepthToSpace", Map.of("blocksize", 2), x), net.integers(1, 2, 1, 1));
    x = net.node("Unsqueeze", net.node("Squeeze", x, net.integers(0)), net.integers(1));
    x = net.node("Pad", Map.of("mode", "reflect"), x, net.integers(0, 0, 1, 0, 0, 0, 0, -1));
    x = net.node("Slice", x, net.integers(-1), net.integers(0), net.integers(2), net.integers(-2));
    x = net.node("MatMul", x, net.node("Transpose", Map.of("perm", List.of(0, 1, 3, 2)), x));
    String half = net.node("Split", x);
    return net.write(List.of(net.node("Sum", half, net.nextOutput(), net.scalar(1))));
  }
}
