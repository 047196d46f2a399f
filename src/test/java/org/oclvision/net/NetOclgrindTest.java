package org.oclvision.net;

import java.util.List;
import java.util.Map;
import org.oclvision.Accelerator;
import org.oclvision.AcceleratorOptions;
import org.oclvision.Schedule;
import org.oclvision.net.seeded.NetText;
import org.oclvision.testing.Oclgrind;
import org.oclvision.testing.TestDevices;
import org.testng.annotations.Test;

/** The layers' kernels have no races and stay inside their buffers. */
public class NetOclgrindTest {
  private static final int PORTABLE_TILES = 4;

  @Test(groups = "slow", dataProvider = "schedules", dataProviderClass = Oclgrind.class)
  public void theSimulatorFindsNothing(Schedule schedule) {
    String[] unused =
        schedule == Schedule.CPU
            ? new String[] {"convolve_chain", "convolve_tiles"}
            : new String[] {"convolve_chain", "convolve_runs", "convolve_by_winograd"};
    Oclgrind.assertRanEveryKernel(Oclgrind.run(schedule, NetOclgrindTest.class), "net", unused);
  }

  public static void main(String[] arguments) {
    runConvolutions();
    try (Accelerator device = Accelerator.open(options().build())) {
      runOtherLayers(device);
    }
  }

  /** The simulator sees a stray read only if it leaves the whole buffer. */
  private static AcceleratorOptions.Builder options() {
    return AcceleratorOptions.builder().tune("net.SHARED_KIB", 0);
  }

  private static void runConvolutions() {
    NetText net = new NetText();
    String first = net.convolve("first", net.input("image", List.of(1, 3, 5, 9)), 12, 3);
    String halving = "pooling_param { kernel_size: 2 stride: 2 ceil_mode: false }";
    List<String> outputs =
        List.of(
            net.convolve("second", net.join("twice", first, first), 35, 1),
            net.layer("halved", "Pooling", halving, List.of(net.convolve("third", first, 9, 1))));
    if (TestDevices.best().schedule() == Schedule.GPU) {
      for (int tile = 0; tile < PORTABLE_TILES; tile++) {
        agrees(net, outputs, Tensor.noise(1, 3, 5, 9), "convolution.TILE", tile);
      }
      return;
    }
    agrees(net, outputs, Tensor.noise(1, 3, 5, 9), "convolution.ITEM_RUNS", 2);
    NetText large = new NetText();
    String only = large.convolve("only", large.input("image", List.of(1, 2, 15, 15)), 3, 3);
    agrees(large, List.of(only), Tensor.noise(1, 2, 15, 15), "convolution.WINOGRAD_CHANNELS", 1);
  }

  private static void agrees(
      NetText net, List<String> outputs, Tensor input, String tuned, int value) {
    try (Accelerator device = Accelerator.open(options().tune(tuned, value).build())) {
      ModelFile.seeded(net).assertAgrees(device, input, outputs);
    }
  }

  private static void runOtherLayers(Accelerator device) {
    DetectionOutputTest.compare(device, DetectionOutputTest.SETTINGS.get(0), 3);

    NetText caffe = new NetText();
    String input = caffe.input("input", List.of(2, 10, 5, 7));
    String x = caffe.activate(caffe.convolve("depthwise", input, 10, 3, 1, 1, 10), "ELU");
    x = caffe.layer("product", "Eltwise", "eltwise_param { operation: PROD }", List.of(x, x));
    x =
        caffe.layer(
            "pool",
            "Pooling",
            "pooling_param { pool: AVE kernel_size: 3 stride: 2 pad: 1 }",
            List.of(x));
    x =
        caffe.layer(
            "up",
            "Deconvolution",
            "convolution_param { num_output: 6 group: 2 kernel_size: 3 stride: 2 }",
            List.of(x));
    x = caffe.layer("resized", "Interp", "interp_param { height: 5 width: 7 }", List.of(x));
    x = caffe.activate(caffe.join("joined", x, input), "PReLU");
    x = caffe.layer("normalized", "LRN", "lrn_param { alpha: 1 }", List.of(x));
    caffe.layer("output", "Softmax", "", List.of(x));
    ModelFile.seeded(caffe)
        .assertAgrees(
            device,
            Tensor.noise(2, 10, 5, 7),
            List.of("depthwise/ELU", "pool", "up", "resized", "normalized", "output"));

    OnnxModel onnx = new OnnxModel(13);
    String square = onnx.input("input", List.of(2, 9, 9));
    String means =
        onnx.node("ReduceMean", Map.of("axes", List.of(2)), onnx.node("MatMul", square, square));
    onnx.write(List.of(means)).assertAgrees(device, Tensor.noise(2, 9, 9), List.of(means));
  }
}
