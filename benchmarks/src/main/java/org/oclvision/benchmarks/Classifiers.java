package org.oclvision.benchmarks;

import java.util.List;
import org.oclvision.net.seeded.NetText;

/** The layers and sizes of two image classifiers, with batch norm already folded. */
final class Classifiers {
  private static final List<Integer> INPUT = List.of(1, 3, 224, 224);

  private record Stage(int expansion, int channels, int blocks, int stride) {}

  private Classifiers() {}

  /** Version 1.5, which strides in the 3x3 layers. */
  static String resNet50() {
    NetText net = new NetText();
    String x =
        net.activate(net.convolve("stem", net.input("image", INPUT), 64, 7, 2, 1, 1), "ReLU");
    x = net.layer("pool", "Pooling", "pooling_param { kernel_size: 3 stride: 2 }", List.of(x));
    for (Stage stage :
        List.of(
            new Stage(4, 64, 3, 1),
            new Stage(4, 128, 4, 2),
            new Stage(4, 256, 6, 2),
            new Stage(4, 512, 3, 2))) {
      int outputs = stage.expansion * stage.channels;
      for (int block = 0; block < stage.blocks; block++) {
        String name = "block" + stage.channels + "_" + block;
        int stride = block == 0 ? stage.stride : 1;
        String shortcut =
            block == 0 ? net.convolve(name + "_skip", x, outputs, 1, stride, 1, 1) : x;
        x = net.activate(net.convolve(name + "_a", x, stage.channels, 1), "ReLU");
        x = net.activate(net.convolve(name + "_b", x, stage.channels, 3, stride, 1, 1), "ReLU");
        x = net.convolve(name + "_c", x, outputs, 1);
        x = net.activate(net.layer(name, "Eltwise", "", List.of(shortcut, x)), "ReLU");
      }
    }
    return classify(net, x);
  }

  static String mobileNetV2() {
    NetText net = new NetText();
    int channels = 32;
    String x =
        net.activate(
            net.convolve("stem", net.input("image", INPUT), channels, 3, 2, 1, 1), "ReLU6");
    for (Stage stage :
        List.of(
            new Stage(1, 16, 1, 1),
            new Stage(6, 24, 2, 2),
            new Stage(6, 32, 3, 2),
            new Stage(6, 64, 4, 2),
            new Stage(6, 96, 3, 1),
            new Stage(6, 160, 3, 2),
            new Stage(6, 320, 1, 1))) {
      for (int block = 0; block < stage.blocks; block++) {
        String name = "block" + stage.channels + "_" + block;
        int wide = stage.expansion * channels;
        String y =
            wide == channels ? x : net.activate(net.convolve(name + "_a", x, wide, 1), "ReLU6");
        y = net.convolve(name + "_b", y, wide, 3, block == 0 ? stage.stride : 1, 1, wide);
        y = net.convolve(name + "_c", net.activate(y, "ReLU6"), stage.channels, 1);
        x = block == 0 ? y : net.layer(name, "Eltwise", "", List.of(x, y));
        channels = stage.channels;
      }
    }
    return classify(net, net.activate(net.convolve("head", x, 1280, 1), "ReLU6"));
  }

  private static String classify(NetText net, String features) {
    String mean =
        net.layer(
            "mean",
            "Pooling",
            "pooling_param { pool: AVE global_pooling: true }",
            List.of(features));
    net.layer("logits", "InnerProduct", "inner_product_param { num_output: 1000 }", List.of(mean));
    return net.toString();
  }
}
