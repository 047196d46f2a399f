package org.oclvision.net;

import java.util.List;
import java.util.Map;
import org.oclvision.net.seeded.NetText;
import org.oclvision.testing.Oclgrind;
import org.oclvision.testing.TestDevices;
import org.testng.annotations.Test;

/** The layers' GPU kernels have no races and stay inside their buffers. */
public class NetOclgrindTest {
  @Test(groups = "slow")
  public void theSimulatorFindsNothing() {
    Oclgrind.run(NetOclgrindTest.class);
  }

  public static void main(String[] arguments) {
    DetectionOutputTest.compare(TestDevices.best(), DetectionOutputTest.SETTINGS.get(0), 3);

    NetText caffe = new NetText();
    String input = caffe.input("input", List.of(2, 10, 5, 7));
    String x = caffe.activate(caffe.convolve("depthwise", input, 10, 3, 1, 1, 10), "ELU");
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
            TestDevices.best(),
            Tensor.noise(2, 10, 5, 7),
            List.of("depthwise/ELU", "pool", "up", "resized", "normalized", "output"));

    OnnxModel onnx = new OnnxModel(13);
    String square = onnx.input("input", List.of(2, 9, 9));
    String means =
        onnx.node("ReduceMean", Map.of("axes", List.of(2)), onnx.node("MatMul", square, square));
    onnx.write(List.of(means))
        .assertAgrees(TestDevices.best(), Tensor.noise(2, 9, 9), List.of(means));
  }
}
