package org.oclvision.net.seeded;

import java.util.List;

/** Networks with the layers and sizes of well-known pose estimators. */
public enum PoseNet {
  BODY_25,
  COCO,
  LIGHTWEIGHT;

  public static final String INPUT = "image";
  public static final String OUTPUT = "net_output";

  private static final int POOL = 0;

  /** The text of its .prototxt, for {@link SeededWeights}. */
  public String prototxt() {
    NetText net = new NetText();
    String image = net.input(INPUT, List.of(1, 3, 368, 656));
    switch (this) {
      case BODY_25 -> body25(net, features(net, image, "PReLU"));
      case COCO -> coco(net, features(net, image, "ReLU"));
      case LIGHTWEIGHT -> lightweight(net, mobileFeatures(net, image));
    }
    return net.toString();
  }

  private static String features(NetText net, String image, String lastActivations) {
    int[] widths = {64, 64, POOL, 128, 128, POOL, 256, 256, 256, 256, POOL, 512, 512, 256, 128};
    String x = image;
    for (int i = 0; i < widths.length; i++) {
      if (widths[i] == POOL) {
        x =
            net.layer(
                "pool" + i, "Pooling", "pooling_param { kernel_size: 2 stride: 2 }", List.of(x));
      } else {
        String activation = i < widths.length - 3 ? "ReLU" : lastActivations;
        x = net.activate(net.convolve("features" + i, x, widths[i], 3), activation);
      }
    }
    return x;
  }

  private static void coco(NetText net, String features) {
    String x = features;
    for (int stage = 1; stage <= 6; stage++) {
      String fields = cocoBranch(net, "fields" + stage, x, stage == 1, 38);
      String maps = cocoBranch(net, "maps" + stage, x, stage == 1, 19);
      x =
          stage < 6
              ? net.join("stage" + stage, fields, maps, features)
              : net.join(OUTPUT, maps, fields);
    }
  }

  private static String cocoBranch(NetText net, String name, String x, boolean first, int outputs) {
    for (int i = 1; i <= (first ? 3 : 5); i++) {
      x = net.activate(net.convolve(name + "_" + i, x, 128, first ? 3 : 7), "ReLU");
    }
    return head(net, name, x, first ? 512 : 128, "ReLU", outputs);
  }

  private static String head(
      NetText net, String name, String x, int hidden, String activation, int outputs) {
    String mixed = net.activate(net.convolve(name + "_mix", x, hidden, 1), activation);
    return net.convolve(name, mixed, outputs, 1);
  }

  private static void body25(NetText net, String features) {
    String fields = body25Stage(net, "fields1", features, true, 52);
    for (int stage = 2; stage <= 4; stage++) {
      String name = "fields" + stage;
      fields = body25Stage(net, name, net.join(name + "_in", features, fields), false, 52);
    }
    String maps = body25Stage(net, "maps1", net.join("maps1_in", features, fields), true, 26);
    maps = body25Stage(net, "maps2", net.join("maps2_in", features, maps, fields), false, 26);
    net.join(OUTPUT, maps, fields);
  }

  private static String body25Stage(
      NetText net, String name, String x, boolean first, int outputs) {
    for (int block = 1; block <= 5; block++) {
      String[] chain = new String[3];
      for (int i = 0; i < chain.length; i++) {
        x = net.convolve(name + "_" + block + "_" + i, x, first ? 96 : 128, 3);
        chain[i] = net.activate(x, "PReLU");
      }
      x = net.join(name + "_" + block, chain);
    }
    return head(net, name, x, first ? 256 : 512, "PReLU", outputs);
  }

  private static String mobileFeatures(NetText net, String image) {
    int[] widths = {32, 64, 128, 128, 256, 256, 512, 512, 512, 512, 512, 512};
    String x = net.activate(net.convolve("stem", image, widths[0], 3, 2, 1, 1), "ReLU");
    for (int i = 1; i < widths.length; i++) {
      int stride = i == 2 || i == 4 ? 2 : 1;
      int channels = widths[i - 1];
      x = net.convolve("depthwise" + i, x, channels, 3, stride, i == 7 ? 2 : 1, channels);
      x =
          net.activate(
              net.convolve("pointwise" + i, net.activate(x, "ReLU"), widths[i], 1), "ReLU");
    }
    String aligned = net.activate(net.convolve("align", x, 128, 1), "ELU");
    x = net.activate(net.convolve("trunk_start", aligned, 128, 1), "ELU");
    for (int i = 1; i <= 3; i++) {
      x = net.activate(net.convolve("trunk_depthwise" + i, x, 128, 3, 1, 1, 128), "ELU");
      x = net.activate(net.convolve("trunk_pointwise" + i, x, 128, 1), "ELU");
    }
    x = net.layer("trunk", "Eltwise", "", List.of(aligned, x));
    return net.activate(net.convolve("features", x, 128, 3), "ReLU");
  }

  private static void lightweight(NetText net, String features) {
    String x = features;
    for (int i = 1; i <= 3; i++) {
      x = net.activate(net.convolve("initial" + i, x, 128, 3), "ReLU");
    }
    String fields = head(net, "fields1", x, 512, "ReLU", 38);
    x = net.join("stage1", fields, head(net, "maps1", x, 512, "ReLU", 19), features);
    for (int block = 1; block <= 5; block++) {
      String name = "refine" + block;
      String narrow = net.activate(net.convolve(name + "_0", x, 128, 1), "ReLU");
      x = net.activate(net.convolve(name + "_1", narrow, 128, 3), "ReLU");
      x = net.activate(net.convolve(name + "_2", x, 128, 3, 1, 2, 1), "ReLU");
      x = net.layer(name, "Eltwise", "", List.of(narrow, x));
    }
    net.join(
        OUTPUT, head(net, "maps2", x, 128, "ReLU", 19), head(net, "fields2", x, 128, "ReLU", 38));
  }
}
