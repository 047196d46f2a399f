package org.oclvision.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.oclvision.Accelerator;
import org.oclvision.OutOfDeviceMemoryException;
import org.oclvision.ResourceUsage;
import org.oclvision.StageTimings;
import org.oclvision.net.seeded.NetText;
import org.oclvision.tensor.Precision;
import org.oclvision.testing.Concurrently;
import org.oclvision.testing.TestDevices;
import org.testng.annotations.BeforeClass;
import org.testng.annotations.Test;

/** Plans, memory, threads and errors. */
public class NetworkTest {
  private Accelerator accelerator;
  private ModelFile file;

  @BeforeClass(alwaysRun = true)
  public void writeModel() {
    accelerator = TestDevices.best();
    NetText net = new NetText();
    String stem = net.convolve("stem", net.input("input", List.of(1, 3, 8, 8)), 64, 3);
    net.activate(net.activate(net.activate(stem, "BatchNorm"), "Scale"), "ReLU");
    String left = net.activate(net.convolve("left", stem, 5, 3), "PReLU");
    String right = net.activate(net.convolve("right", stem, 5, 3), "PReLU");
    String mixed = net.convolve("mixed", net.join("joined", left, right, stem), 64, 1);
    net.convolve(
        "output",
        net.activate(net.layer("sum", "Eltwise", "", List.of(mixed, stem)), "ReLU"),
        3,
        1);
    file = ModelFile.seeded(net);
  }

  private Network load(Accelerator on) {
    return Network.load(on, file.prototxt(), file.weights());
  }

  private static float[] run(Network network, Accelerator on, Tensor input) {
    try (Blob blob = input.upload(on);
        NetworkOutputs outputs = network.forward(blob)) {
      return outputs.blob().toArray();
    }
  }

  /**
   * https://github.com/BVLC/caffe/issues/6450: every layer that costs time shows, on the device.
   */
  @Test
  public void aProfileShowsWhatIsLeftAfterFusion() {
    try (Network network = load(accelerator);
        Blob input = Tensor.noise(1, 3, 16, 16).upload(accelerator)) {
      StageTimings profile = accelerator.time(() -> network.forward(input).close());
      assertThat(profile.stages().keySet())
          .containsExactly("stem", "left + right", "mixed", "output", "output conversion");
      assertThat(profile.stages().values()).allMatch(time -> time.compareTo(Duration.ZERO) > 0);
    }
  }

  @Test
  public void anAsynchronousPassGivesTheSameValues() {
    Tensor input = Tensor.noise(1, 3, 16, 16);
    try (Network network = load(accelerator);
        Blob blob = input.upload(accelerator);
        NetworkOutputs outputs = network.forwardAsync(blob).join()) {
      assertThat(outputs.blob().toArray()).isEqualTo(run(network, accelerator, input));
    }
  }

  @Test
  public void anyBlobCanBeAskedFor() {
    file.assertAgrees(
        accelerator, Tensor.noise(2, 3, 7, 9), List.of("output", "mixed", "joined", "stem/Scale"));
    try (Network network = load(accelerator);
        Blob input = Tensor.counting(1, 3, 1, 1).upload(accelerator);
        NetworkOutputs outputs = network.forward(input, "input")) {
      assertThat(outputs.blob("input").toArray()).containsExactly(1, 2, 3);
      assertThat(network.model().blobNames())
          .containsExactly("input", "stem", "left", "right", "joined", "mixed", "sum", "output");
      assertThat(network.outputShapes(Map.of("input", List.of(4, 3, 5, 6)), "joined"))
          .isEqualTo(Map.of("joined", List.of(4, 74, 5, 6)));
      assertThatThrownBy(() -> outputs.blob("output")).hasMessageContaining("name it in forward");
      assertThatThrownBy(() -> network.forward(input, "nothing"))
          .hasMessageContaining("no blob \"nothing\"");
    }
  }

  @Test
  public void destinationsMayBeViewsOrTheInputItself() {
    Tensor input = Tensor.noise(2, 3, 5, 5);
    try (Network network = load(accelerator);
        Blob blob = input.upload(accelerator);
        Blob wide = Blob.upload(accelerator, new float[2 * 7 * 25], 2, 7, 5, 5)) {
      float[] once = run(network, accelerator, input);
      network.forwardInto(blob, Map.of("output", wide.channels(1, 3)));
      assertThat(wide.channels(1, 3).toArray()).isEqualTo(once);
      assertThat(wide.channels(4, 3).toArray()).containsOnly(0);

      network.forwardInto(blob, Map.of("output", blob));
      assertThat(blob.toArray()).isEqualTo(once);

      // Item 1 starts 800 bytes into its buffer.
      network.forwardInto(
          wide.item(1).channels(1, 3), Map.of("output", wide.item(1).channels(4, 3)));
      assertThat(wide.item(1).channels(4, 3).toArray())
          .isEqualTo(run(network, accelerator, Tensor.of(blob.item(1))));
      assertThatThrownBy(() -> network.forwardInto(blob, Map.of("output", wide)))
          .hasMessage("\"output\" is 2x3x5x5, unlike the Blob of 2x7x5x5");
    }
  }

  /** Files of this size are mapped, and a mapping that outlived its bytes would crash the JVM. */
  @Test
  public void aModelOutlivesItsFile() throws IOException {
    NetText caffe = new NetText();
    caffe.convolve("wide", caffe.input("input", List.of(1, 64, 1, 1)), 4400, 1);
    OnnxModel onnx = new OnnxModel(13);
    String wide =
        onnx.node(
            "Conv", onnx.input("input", List.of(1, 64, 1, 1)), onnx.random(0, 1, 4400, 64, 1, 1));
    Tensor input = Tensor.noise(1, 64, 1, 1);
    for (ModelFile large : List.of(ModelFile.seeded(caffe), onnx.write(List.of(wide)))) {
      float[] expected = large.run(input).values();
      NetworkModel model = large.read();
      Files.write(large.weights(), new byte[0]);
      try (Network network = Network.create(accelerator, model, Precision.FLOAT32)) {
        assertThat(run(network, accelerator, input)).isEqualTo(expected);
      }
    }
  }

  @Test
  public void severalInputsGoByName() {
    OnnxModel net = new OnnxModel(13);
    String difference = net.node("Sub", net.input("a", List.of(2)), net.input("b", List.of(2)));
    try (Network network = Network.load(accelerator, net.write(List.of(difference)).weights());
        Blob a = Blob.upload(accelerator, new float[] {10, 20}, 2);
        Blob b = Tensor.counting(2).upload(accelerator);
        NetworkOutputs outputs = network.forward(Map.of("b", b, "a", a))) {
      assertThat(outputs.blob().toArray()).containsExactly(9, 18);
      assertThatThrownBy(() -> network.forward(a)).hasMessageContaining("[a, b]");
    }
  }

  @Test
  public void memoryLevelsOffOverManySizesAndIsReleased() {
    try (Accelerator own = Accelerator.open()) {
      Network network = load(own);
      float[] first = run(network, own, Tensor.noise(1, 3, 9, 9));
      ResourceUsage settled = null;
      for (int round = 0; round < 3; round++) {
        for (int width = 1; width <= 24; width++) {
          run(network, own, Tensor.noise(1, 3, 4, width));
        }
        assertThat(round < 2 || own.usage().deviceBytes() == settled.deviceBytes()).isTrue();
        settled = own.usage();
      }
      assertThat(run(network, own, Tensor.noise(1, 3, 9, 9))).isEqualTo(first);

      long allocations = own.usage().allocations();
      try (Blob input = Tensor.noise(1, 3, 9, 9).upload(own);
          NetworkOutputs outputs = network.forward(input)) {
        network.forwardInto(input, outputs.asMap());
        assertThat(own.usage().allocations()).isEqualTo(allocations);

        network.close();
        assertThat(outputs.blob().toArray()).isEqualTo(first);
        assertThatThrownBy(() -> network.forward(input)).hasMessage("the network is closed");
      }
      long[] closed = new long[2];
      for (int round = 0; round < closed.length; round++) {
        try (Network again = load(own)) {
          run(again, own, Tensor.noise(1, 3, 9, 9));
        }
        closed[round] = own.usage().deviceBytes();
      }
      assertThat(closed[1]).isEqualTo(closed[0]).isLessThan(settled.deviceBytes());
    }
  }

  @Test
  public void anInputThatDoesNotFitLeavesTheNetworkUsable() {
    try (Network network = load(accelerator);
        Blob grey = Blob.allocate(accelerator, 1, 1, 8, 8);
        Blob huge = Blob.allocate(accelerator, 1, 3, 2400, 2400)) {
      float[] before = run(network, accelerator, Tensor.noise(1, 3, 8, 8));
      assertThatThrownBy(() -> network.forward(grey))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageStartingWith("an input of 1x1x8x8 does not fit layer \"stem\" (Convolution)");
      assertThatThrownBy(() -> network.forward(huge))
          .isInstanceOf(OutOfDeviceMemoryException.class);
      assertThat(run(network, accelerator, Tensor.noise(1, 3, 8, 8))).isEqualTo(before);
    }
  }

  @Test
  public void threadsShareANetwork() {
    try (Network network = Network.create(accelerator, file.read(), Precision.FLOAT16)) {
      Concurrently.run(
          4,
          thread -> {
            Tensor input = Tensor.noise(thread, List.of(1, 3, 6, 6 + thread % 2));
            float[] first = run(network, accelerator, input);
            for (int round = 0; round < 20; round++) {
              // Other sizes evict the plans of the other threads.
              run(network, accelerator, Tensor.noise(1, 3, 1 + thread, 1 + round));
              assertThat(run(network, accelerator, input)).isEqualTo(first);
            }
          });
    }
  }
}
