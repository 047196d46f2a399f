package org.oclvision.net;

import java.util.List;
import java.util.function.UnaryOperator;
import org.oclvision.net.seeded.NetText;

/** Uses every Caffe layer that OpenCV has too, but SSD's detection. */
final class RandomCaffeGraph extends RandomGraph {
  private final NetText net = new NetText();

  RandomCaffeGraph(int seed) {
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
        this::residualBlock,
        this::twoBranches,
        this::concat,
        this::eltwise,
        this::slice,
        this::crop,
        this::permute,
        this::interp,
        this::squeezeAndExcite,
        x ->
            same(
                same(x, "BatchNorm", "batch_norm_param { eps: 0.001 }"),
                "Scale",
                "scale_param { bias_term: true }"),
        x -> same(x, "Scale", oneOf("", "scale_param { axis: 1 num_axes: 2 }")),
        x ->
            same(
                x,
                "Power",
                "power_param { scale: -0.7 shift: 0.2 power: %s }".formatted(oneOf(1, 2))),
        x -> same(same(x, "TanH", ""), "Exp", "exp_param { base: 2 scale: 0.5 shift: 0.1 }"),
        x ->
            same(
                x,
                "LRN",
                "lrn_param { local_size: %s alpha: 0.3 norm_region: %s }"
                    .formatted(oneOf(3, 5), oneOf("ACROSS_CHANNELS", "WITHIN_CHANNEL"))),
        x -> same(x, "Softmax", "softmax_param { axis: %s }".formatted(between(1, 3))),
        x ->
            same(
                same(x, "Sigmoid", ""),
                "Normalize",
                oneOf("", "norm_param { across_spatial: false channel_shared: false }")),
        x ->
            same(
                x,
                "ShuffleChannel",
                "shuffle_channel_param { group: %s }".formatted(groupsFor(x.channels()))),
        x -> same(same(x, "Split", ""), "Dropout", ""));
  }

  @Override
  ModelFile write(List<String> outputs) {
    return ModelFile.seeded(net);
  }

  @Override
  public String toString() {
    return net.toString();
  }

  private String add(String kind, String settings, String... bottoms) {
    return net.layer(name(), kind, settings, List.of(bottoms));
  }

  private Image same(Image x, String kind, String settings) {
    return x.renamed(add(kind, settings, x.name()));
  }

  private Image activation(Image x) {
    return switch (random.nextInt(5)) {
      case 0 -> same(x, "ReLU", "relu_param { negative_slope: %s }".formatted(oneOf(0, 0.1)));
      case 1 ->
          same(x, "PReLU", "prelu_param { channel_shared: %s }".formatted(oneOf(true, false)));
      case 2 -> same(x, "ELU", "elu_param { alpha: 0.7 }");
      default -> same(x, oneOf("Sigmoid", "TanH", "AbsVal", "BNLL", "ReLU6", "Swish"), "");
    };
  }

  @Override
  Image convolution(Image x) {
    int groups = groupsFor(x.channels());
    int outputs = outputsFor(x.channels(), groups);
    int dilation = oneOf(1, 1, 2);
    int rows = oneOf(1, 2, 3, 3, 5, 7);
    int columns = oneOf(rows, rows, 1, 3);
    int padRows = padFor(x.height(), (rows - 1) * dilation);
    int padColumns = padFor(x.width(), (columns - 1) * dilation);
    int strideRows = oneOf(1, 1, 1, 2);
    int strideColumns = oneOf(strideRows, strideRows, 1, 3);
    String settings =
        ("convolution_param { num_output: %s group: %s bias_term: %s dilation: %s kernel_h: %s kernel_w: %s"
                + " pad_h: %s pad_w: %s stride_h: %s stride_w: %s }")
            .formatted(
                outputs,
                groups,
                oneOf(true, true, false),
                dilation,
                rows,
                columns,
                padRows,
                padColumns,
                strideRows,
                strideColumns);
    return new Image(
        add("Convolution", settings, x.name()),
        outputs,
        (x.height() + 2 * padRows - (rows - 1) * dilation - 1) / strideRows + 1,
        (x.width() + 2 * padColumns - (columns - 1) * dilation - 1) / strideColumns + 1);
  }

  private int padFor(int size, int reach) {
    return size > reach + 2 ? oneOf(0, reach / 2, reach / 2) : (reach + 1) / 2;
  }

  private Image deconvolution(Image x) {
    int groups = groupsFor(x.channels());
    int outputs = outputsFor(x.channels(), groups);
    int kernel = between(2, 4);
    int stride = x.height() < 16 ? between(1, 3) : 1;
    int pad = kernel > 2 ? oneOf(0, 1) : 0;
    String settings =
        "convolution_param { num_output: %s group: %s kernel_size: %s stride: %s pad: %s }"
            .formatted(outputs, groups, kernel, stride, pad);
    int more = kernel - stride - 2 * pad;
    return new Image(
        add("Deconvolution", settings, x.name()),
        outputs,
        x.height() * stride + more,
        x.width() * stride + more);
  }

  private Image pooling(Image x) {
    int kernel = Math.min(oneOf(2, 3, 3, 9), Math.min(x.height(), x.width()));
    int stride = between(1, Math.min(2, kernel));
    int pad = oneOf(0, kernel / 2);
    boolean up = oneOf(true, true, false);
    String settings =
        "pooling_param { pool: %s kernel_size: %s stride: %s pad: %s ceil_mode: %s }"
            .formatted(oneOf("MAX", "AVE"), kernel, stride, pad, up);
    UnaryOperator<Integer> pooled =
        size -> {
          int count = (size + 2 * pad - kernel + (up ? stride - 1 : 0)) / stride + 1;
          return pad > 0 && (count - 1) * stride >= size + pad ? count - 1 : count;
        };
    return new Image(
        add("Pooling", settings, x.name()),
        x.channels(),
        pooled.apply(x.height()),
        pooled.apply(x.width()));
  }

  private Image residualBlock(Image x) {
    Image branch = x.renamed(net.convolve(name(), x.name(), x.channels(), oneOf(1, 3)));
    if (random.nextBoolean()) {
      branch = activation(branch);
    }
    Image sum = x.renamed(add("Eltwise", "", partner(x, true).name(), branch.name()));
    return random.nextBoolean()
        ? activation(sum)
        : x.renamed(add("Eltwise", "", sum.name(), x.name()));
  }

  private Image twoBranches(Image x) {
    int outputs = oneOf(7, 16);
    int kernel = oneOf(1, 3, 7);
    String left = net.activate(net.convolve(name(), x.name(), outputs, kernel), "PReLU");
    String right = net.activate(net.convolve(name(), x.name(), outputs, kernel), "PReLU");
    return convolution(
        x.withChannels(net.join(name(), left, x.name(), right), 2 * outputs + x.channels()));
  }

  private Image concat(Image x) {
    int axis = x.height() < 20 ? oneOf(1, 1, 2) : 1;
    Image other = partner(x, axis != 1);
    String name =
        add("Concat", "concat_param { axis: %s }".formatted(axis), x.name(), other.name());
    return axis == 1
        ? x.withChannels(name, x.channels() + other.channels())
        : new Image(name, x.channels(), 2 * x.height(), x.width());
  }

  private Image eltwise(Image x) {
    String operation = oneOf("operation: PROD", "operation: MAX", "coeff: 0.5 coeff: -2", "");
    return x.renamed(
        add("Eltwise", "eltwise_param { " + operation + " }", x.name(), partner(x, true).name()));
  }

  private Image slice(Image x) {
    Image wide = x.withChannels(net.convolve(name(), x.name(), 21, 1), 21);
    int point = oneOf(3, 8, 16);
    String name = name();
    List<String> tops = List.of(name + "a", name + "b");
    net.layer(
        name,
        "Slice",
        "slice_param { slice_point: %s }".formatted(point),
        List.of(wide.name()),
        tops);
    int part = random.nextInt(2);
    return convolution(x.withChannels(tops.get(part), part == 0 ? point : 21 - point));
  }

  private Image crop(Image x) {
    String wider =
        add("Deconvolution", "convolution_param { num_output: 6 kernel_size: 4 }", x.name());
    return x.withChannels(add("Crop", "crop_param { offset: 1 offset: 2 }", wider, x.name()), 6);
  }

  private Image permute(Image x) {
    return new Image(
        add("Permute", "permute_param { order: 0 order: 3 order: 1 order: 2 }", x.name()),
        x.width(),
        x.channels(),
        x.height());
  }

  private Image interp(Image x) {
    int height = between(5, 20);
    int width = between(5, 20);
    String settings = "interp_param { height: %s width: %s }".formatted(height, width);
    return new Image(add("Interp", settings, x.name()), x.channels(), height, width);
  }

  private Image squeezeAndExcite(Image x) {
    String mean = add("Pooling", "pooling_param { pool: AVE global_pooling: true }", x.name());
    String gate =
        add(
            "Sigmoid",
            "",
            add(
                "InnerProduct",
                "inner_product_param { num_output: %s }".formatted(x.channels()),
                mean));
    return x.renamed(add("Scale", "scale_param { axis: 0 }", x.name(), gate));
  }

  @Override
  String ending(Image x) {
    String flat =
        random.nextBoolean()
            ? add("Flatten", "", x.name())
            : add(
                "Reshape",
                "reshape_param { shape { dim: 0 dim: -1 dim: %s } }".formatted(x.width()),
                x.name());
    String hidden =
        add("ReLU", "", add("InnerProduct", "inner_product_param { num_output: 37 }", flat));
    return add(
        "Softmax", "", add("InnerProduct", "inner_product_param { num_output: 10 }", hidden));
  }
}
