package org.oclvision.net;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Uses the ONNX operators as far as OpenCV has them too. */
final class RandomOnnxGraph extends RandomGraph {
  private final OnnxModel net = new OnnxModel(14);

  RandomOnnxGraph(int seed) {
    super(seed);
    net.input(input.name(), inputShape());
  }

  @Override
  List<UnaryOperator<Image>> layers() {
    return List.of(
        this::convolution,
        this::deconvolution,
        this::pooling,
        this::activation,
        this::activation,
        this::broadcast,
        this::binary,
        this::concat,
        this::pad,
        this::resize,
        this::slice,
        this::split,
        this::shuffle,
        this::squeezeAndExcite,
        this::batchNormalization,
        this::attention,
        x ->
            x.renamed(
                net.node(
                    "InstanceNormalization",
                    Map.of("epsilon", 0.1f),
                    x.name(),
                    channels(x, 1),
                    channels(x, 0))),
        x -> same(x, "LRN", Map.of("size", 3, "alpha", 0.2f, "bias", 2f)),
        x -> same(x, oneOf("Softmax", "LogSoftmax"), Map.of("axis", between(1, 3))),
        x ->
            new Image(
                net.node("Transpose", Map.of("perm", List.of(0, 2, 3, 1)), x.name()),
                x.height(),
                x.width(),
                x.channels()),
        this::reduce,
        x ->
            x.renamed(
                net.node(
                    oneOf("Sqrt", "Log", "Reciprocal"),
                    net.node("Exp", net.node("Tanh", x.name())))));
  }

  @Override
  ModelFile write(List<String> outputs) {
    return net.write(outputs);
  }

  @Override
  public String toString() {
    return net.graph.getNodeList().toString().replaceAll("\\s+", " ");
  }

  private Image same(Image x, String operator, Map<String, ?> attributes) {
    return x.renamed(net.node(operator, attributes, x.name()));
  }

  private String channels(Image x, double center) {
    return net.random(center, 0.4, x.channels());
  }

  private Image activation(Image x) {
    String name = x.name();
    return x.renamed(
        switch (random.nextInt(7)) {
          case 0 -> net.node(oneOf("LeakyRelu", "Elu", "HardSigmoid"), Map.of("alpha", 0.3f), name);
          case 1 -> net.node("Clip", name, net.scalar(-0.3f), net.scalar(0.8f));
          case 2 -> net.node("PRelu", name, net.random(0.2, 0.1, x.channels(), 1, 1));
          case 3 -> net.node("Mul", net.node(oneOf("Sigmoid", "HardSigmoid"), name), name);
          default ->
              net.node(
                  oneOf("Relu", "Sigmoid", "Tanh", "HardSwish", "Softplus", "Abs", "Neg"), name);
        });
  }

  @Override
  Image convolution(Image x) {
    int groups = groupsFor(x.channels());
    int outputs = outputsFor(x.channels(), groups);
    int kernel = oneOf(1, 2, 3, 3, 5);
    int stride = oneOf(1, 1, 2);
    Map<String, Object> attributes =
        new HashMap<>(
            Map.of(
                "group",
                groups,
                "kernel_shape",
                List.of(kernel, kernel),
                "strides",
                List.of(stride, stride)));
    // OpenCV's depthwise 3x3 is wrong with a pad of 2; OnnxOperatorsTest covers that.
    boolean even = kernel == 3 && groups == x.channels();
    int top = even ? 1 : between(0, kernel - 1);
    int left = even ? 1 : between(0, kernel - 1);
    // Both keep the size at a stride of 1.
    if (random.nextInt(3) == 0) {
      attributes.put("auto_pad", "SAME_UPPER");
    } else {
      attributes.put("pads", List.of(top, left, kernel - 1 - top, kernel - 1 - left));
    }
    int inputs = x.channels() / groups;
    String weights =
        net.random(0, Math.sqrt(4.0 / inputs) / kernel, outputs, inputs, kernel, kernel);
    return new Image(
        net.node("Conv", attributes, x.name(), weights, net.random(0, 0.2, outputs)),
        outputs,
        (x.height() - 1) / stride + 1,
        (x.width() - 1) / stride + 1);
  }

  private Image deconvolution(Image x) {
    int stride = x.height() < 16 ? 2 : 1;
    int extra = between(0, stride - 1);
    Map<String, ?> attributes =
        Map.of(
            "kernel_shape",
            List.of(3, 3),
            "strides",
            List.of(stride, stride),
            "pads",
            List.of(1, 1, 1, 1),
            "output_padding",
            List.of(extra, extra));
    String weights = net.random(0, Math.sqrt(1.0 / x.channels()), x.channels(), 10, 3, 3);
    return new Image(
        net.node("ConvTranspose", attributes, x.name(), weights, net.random(0, 0.2, 10)),
        10,
        (x.height() - 1) * stride + 1 + extra,
        (x.width() - 1) * stride + 1 + extra);
  }

  private Image pooling(Image x) {
    int stride = oneOf(1, 2);
    String operator = oneOf("MaxPool", "AveragePool");
    Map<String, ?> attributes =
        Map.of(
            "kernel_shape",
            List.of(3, 3),
            "strides",
            List.of(stride, stride),
            "pads",
            List.of(1, 1, 1, 1));
    return new Image(
        net.node(operator, attributes, x.name()),
        x.channels(),
        (x.height() - 1) / stride + 1,
        (x.width() - 1) / stride + 1);
  }

  private Image broadcast(Image x) {
    String constant =
        net.random(
            1,
            0.5,
            oneOf(
                new int[] {1},
                new int[] {x.channels(), 1, 1},
                new int[] {x.width()},
                new int[] {1, x.channels(), x.height(), 1}));
    return x.renamed(
        random.nextBoolean()
            ? net.node(oneOf("Add", "Sub", "Mul", "Div", "Min"), x.name(), constant)
            : net.node(oneOf("Add", "Sub", "Mul"), constant, x.name()));
  }

  private Image binary(Image x) {
    String other = net.node("Sigmoid", partner(x, true).name());
    return x.renamed(net.node(oneOf("Add", "Sub", "Mul", "Max", "Min", "Sum"), x.name(), other));
  }

  private Image concat(Image x) {
    Image other = partner(x, false);
    return x.withChannels(
        net.node("Concat", Map.of("axis", 1), other.name(), x.name()),
        x.channels() + other.channels());
  }

  private Image pad(Image x) {
    String mode =
        Math.min(x.height(), x.width()) > 3 ? oneOf("constant", "reflect", "edge") : "constant";
    String name =
        net.node(
            "Pad",
            Map.of("mode", mode),
            x.name(),
            net.integers(0, 0, 1, 2, 0, 0, 2, 0),
            net.scalar(0.25f));
    return new Image(name, x.channels(), x.height() + 3, x.width() + 2);
  }

  private Image resize(Image x) {
    Map<String, ?> attributes =
        random.nextBoolean()
            ? Map.of(
                "mode",
                "nearest",
                "coordinate_transformation_mode",
                "asymmetric",
                "nearest_mode",
                "floor")
            : Map.of(
                "mode",
                "linear",
                "coordinate_transformation_mode",
                oneOf("half_pixel", "asymmetric", "align_corners"));
    int scale = x.height() < 16 ? 2 : 1;
    String scales = net.floats(new float[] {1, 1, scale, 2}, 4);
    return new Image(
        net.node("Resize", attributes, x.name(), "", scales),
        x.channels(),
        x.height() * scale,
        x.width() * 2);
  }

  private Image slice(Image x) {
    int start = Math.min(1, x.width() - 1);
    String name =
        net.node(
            "Slice",
            x.name(),
            net.integers(0, start),
            net.integers(x.height(), x.width()),
            net.integers(2, 3),
            net.integers(2, 1));
    return new Image(name, x.channels(), (x.height() + 1) / 2, x.width() - start);
  }

  private Image split(Image x) {
    String wide = pointwise(x, 32);
    String first = net.node("Split", Map.of("axis", 1), wide);
    return x.withChannels(
        net.node("Add", pointwise(x.withChannels(net.nextOutput(), 16), 16), first), 16);
  }

  private String pointwise(Image x, int outputs) {
    String weights = net.random(0, Math.sqrt(3.0 / x.channels()), outputs, x.channels(), 1, 1);
    return net.node("Conv", Map.of("kernel_shape", List.of(1, 1)), x.name(), weights);
  }

  private Image shuffle(Image x) {
    String name =
        net.node(
            "DepthToSpace", Map.of("blocksize", 2, "mode", oneOf("DCR", "CRD")), pointwise(x, 12));
    return new Image(name, 3, 2 * x.height(), 2 * x.width());
  }

  private Image squeezeAndExcite(Image x) {
    Image pooled = x.renamed(net.node(oneOf("GlobalAveragePool", "GlobalMaxPool"), x.name()));
    return x.renamed(
        net.node("Mul", x.name(), net.node("Sigmoid", pointwise(pooled, x.channels()))));
  }

  /** OpenCV's L2 norm of one channel keeps its sign. */
  private Image reduce(Image x) {
    String operator = oneOf("ReduceMean", "ReduceMax", x.channels() > 1 ? "ReduceL2" : "ReduceMax");
    return x.withChannels(net.node(operator, Map.of("axes", List.of(1)), x.name()), 1);
  }

  private Image batchNormalization(Image x) {
    return x.renamed(
        net.node(
            "BatchNormalization",
            x.name(),
            channels(x, 1),
            channels(x, 0),
            channels(x, 0),
            channels(x, 1)));
  }

  private Image attention(Image x) {
    String turned =
        net.node("Transpose", Map.of("perm", List.of(0, 1, 3, 2)), net.node("Tanh", x.name()));
    String weights =
        net.node(
            "Softmax",
            Map.of("axis", 3),
            net.node("Mul", net.node("MatMul", x.name(), turned), net.scalar(0.1f)));
    return x.renamed(net.node("MatMul", weights, x.name()));
  }

  @Override
  String ending(Image x) {
    String first =
        net.node("Gather", Map.of("axis", 0), net.node("Shape", x.name()), net.integers(0));
    String flat =
        random.nextBoolean()
            ? net.node("Flatten", x.name())
            : net.node(
                "Reshape",
                x.name(),
                net.node("Concat", Map.of("axis", 0), first, net.integers(-1)));
    int count = x.channels() * x.height() * x.width();
    String hidden =
        net.node(
            "Gemm",
            Map.of("transB", 1, "alpha", 0.5f),
            flat,
            net.random(0, Math.sqrt(6.0 / count), 21, count),
            net.random(0, 0.2, 21));
    return net.node(
        "Add",
        net.node("MatMul", net.node("Relu", hidden), net.random(0, 0.5, 21, 10)),
        net.random(0, 1, 10));
  }
}
