package org.oclvision.net;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.oclvision.Accelerator;
import org.oclvision.AcceleratorOptions;
import org.oclvision.Schedule;
import org.oclvision.internal.Internals;
import org.oclvision.net.seeded.NetText;
import org.oclvision.tensor.Precision;
import org.oclvision.testing.TestDevices;
import org.testng.annotations.DataProvider;
import org.testng.annotations.Test;

/** Convolutions of awkward shapes, against OpenCV. */
public class ConvolutionTest {
  /** What float32 sums of this length give; TF32 alone would give 3e-4. */
  private static final double FLOAT_ACCURACY = 3e-6;

  private final NetText net = new NetText();
  private final List<String> layers = new ArrayList<>();

  public ConvolutionTest() {
    String image = net.input("image", List.of(2, 3, 23, 37));
    String a = checked(net.activate(net.convolve("a", image, 19, 3), "PReLU"));
    String b = checked(net.convolve("b", image, 70, 3));
    String joined = net.join("joined", a, b, a);
    String left = checked(net.convolve("left", joined, 40, 3));
    checked(net.convolve("right", joined, 40, 3));
    checked(net.convolve("wide", joined, 133, 1));
    checked(net.convolve("strided", left, 9, 3, 2, 1, 1));
    checked(net.convolve("dilated", left, 33, 3, 1, 12, 1));
    checked(net.convolve("spread", left, 70, 3, 1, 2, 1));
    checked(net.convolve("even groups", left, 80, 3, 1, 1, 5));
    checked(net.convolve("odd groups", left, 30, 1, 3, 1, 10));
    String inner = net.convolve("inner", left, 40, 3);
    checked(net.activate(net.layer("sum", "Eltwise", "", List.of(inner, left)), "ReLU"));
    // A GPU pools within the convolution, unless a window overhangs its result.
    String even = grown("even", a, 1);
    checked(halved(net.activate(net.convolve("pooled", even, 70, 3), "PReLU")));
    checked(halved(net.convolve("pooled points", even, 13, 1)));
    checked(halved(grown("overhung", a, 2)));
    String floor = "pooling_param { kernel_size: 2 stride: 2 ceil_mode: false }";
    checked(net.layer("cut short", "Pooling", floor, List.of(grown("odd", a, 2))));
    // It also takes 2x2 pixels as one, where a stride of 2 meets few channels.
    String few = net.convolve("few", even, 3, 1);
    checked(net.activate(net.convolve("stem", few, 20, 3, 2, 1, 1), "ReLU"));
    checked(net.convolve("wider stem", few, 20, 5, 2, 1, 1));
  }

  @Test(dataProvider = "schedules", dataProviderClass = TestDevices.class)
  public void areAsAccurateAsFloats(Schedule schedule) {
    assertAccurate(TestDevices.with(schedule), 2, 23, 37);
    assertAccurate(TestDevices.with(schedule), 1, 1, 1);
  }

  @Test(dataProvider = "schedules", dataProviderClass = TestDevices.class, groups = "slow")
  public void takeLargeAndUnevenFilters(Schedule schedule) {
    NetText other = new NetText();
    String image = other.input("image", List.of(1, 11, 45, 50));
    String uneven =
        "convolution_param { num_output: 5 kernel_h: 2 kernel_w: 19 stride_h: 3 stride_w: 1 pad_h: 4 pad_w: 0 }";
    List<String> outputs =
        List.of(
            other.convolve("seven", image, 64, 7),
            other.convolve("eleven", image, 24, 11, 4, 1, 1),
            other.layer("uneven", "Convolution", uneven, List.of(image)));
    double[] distances =
        ModelFile.seeded(other)
            .assertAgrees(TestDevices.with(schedule), Tensor.noise(1, 11, 45, 50), outputs);
    assertThat(distances[Precision.FLOAT32.ordinal()]).isLessThan(FLOAT_ACCURACY);
  }

  /** The last layer's weights fill the staging buffer more than once. */
  @Test
  public void smallConstantsShareABufferWhereSubBuffersAreSafe() {
    NetText chain = new NetText();
    String blob = chain.input("image", List.of(1, 64, 2, 3));
    for (int layer = 0; layer < 10; layer++) {
      blob = chain.convolve("layer" + layer, blob, layer < 9 ? 64 : 4400, 1);
    }
    try (Accelerator own = Accelerator.open()) {
      ModelFile model = ModelFile.seeded(chain);
      model.assertAgrees(own, Tensor.noise(1, 64, 2, 3), List.of(blob));
      try (Network network = Network.create(own, model.read(), Precision.FLOAT32);
          Blob input = Tensor.noise(1, 64, 2, 3).upload(own)) {
        long before = own.usage().allocations();
        network.forward(input).close();
        boolean shared = own.usage().allocations() - before < 10;
        assertThat(shared).isEqualTo(Internals.session(own).tuning().hasSafeSubBuffers());
      }
    }
  }

  /** Every tile of every GPU schedule that runs here. A number past a list's end wraps around. */
  @DataProvider
  public Object[] tiles() {
    List<AcceleratorOptions> all = new ArrayList<>();
    for (int tile = 0; tile < 14; tile++) {
      var forced = AcceleratorOptions.builder().tune("convolution.TILE", tile);
      if (TestDevices.best().schedule() == Schedule.NVIDIA) {
        all.add(forced.build());
        if (tile < 2) {
          all.add(forced.build().toBuilder().tune("convolution.WARPGROUPS", 0).build());
        }
      }
      if (tile < 4) {
        all.add(forced.schedule(Schedule.GPU).build());
      }
    }
    return all.toArray();
  }

  @Test(dataProvider = "tiles", groups = "slow")
  public void everyTileAgrees(AcceleratorOptions options) {
    try (Accelerator forced = Accelerator.open(options)) {
      assertAccurate(forced, 2, 23, 37);
    }
  }

  /** Hopper runs such layers in one launch, where a missed wait would show as a changing result. */
  @Test
  public void aLongChainRepeatsItsResult() {
    NetText chain = new NetText();
    String blob = chain.input("image", List.of(1, 40, 1, 1));
    for (int block = 0; block < 6; block++) {
      String[] parts = new String[3];
      for (int i = 0; i < parts.length; i++) {
        blob = chain.activate(chain.convolve("layer" + block + i, blob, 40, 3), "PReLU");
        parts[i] = blob;
      }
      blob = chain.join("block" + block, parts);
    }
    NetworkModel model = ModelFile.seeded(chain).read();
    Accelerator device = TestDevices.best();
    int runs = device.schedule() == Schedule.NVIDIA ? 200 : 2;
    for (Precision precision : Precision.values()) {
      try (Network network = Network.create(device, model, precision);
          Blob input = Tensor.noise(1, 40, 101, 190).upload(device);
          NetworkOutputs outputs = network.forward(input)) {
        // A timed run launches each layer alone.
        device.time(() -> network.forwardInto(input, outputs.asMap()));
        float[] expected = outputs.blob().toArray();
        for (int run = 0; run < runs; run++) {
          network.forwardInto(input, outputs.asMap());
          assertThat(Arrays.mismatch(outputs.blob().toArray(), expected)).isEqualTo(-1);
        }
      }
    }
  }

  private void assertAccurate(Accelerator accelerator, int batch, int height, int width) {
    double[] distances =
        ModelFile.seeded(net)
            .assertAgrees(accelerator, Tensor.noise(batch, 3, height, width), layers);
    assertThat(distances[Precision.FLOAT32.ordinal()]).isLessThan(FLOAT_ACCURACY);
  }

  private String grown(String name, String blob, int pixels) {
    String settings = "convolution_param { num_output: 10 kernel_size: %s pad: %s }";
    return net.layer(name, "Convolution", settings.formatted(pixels + 1, pixels), List.of(blob));
  }

  private String halved(String blob) {
    String settings = "pooling_param { kernel_size: 2 stride: 2 }";
    return net.layer(blob + " halved", "Pooling", settings, List.of(blob));
  }

  /** OpenCV names the layer, and we the blob, so a copy stands for both. */
  private String checked(String blob) {
    layers.add(net.layer(blob + " result", "Power", "power_param { scale: 2 }", List.of(blob)));
    return blob;
  }
}
