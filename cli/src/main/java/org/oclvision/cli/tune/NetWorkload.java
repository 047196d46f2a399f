package org.oclvision.cli.tune;

import java.util.ArrayList;
import java.util.List;
import org.oclvision.Accelerator;
import org.oclvision.Schedule;
import org.oclvision.cli.support.NetFiles;
import org.oclvision.cli.support.NetValues;
import org.oclvision.cli.support.Owner;
import org.oclvision.net.Blob;
import org.oclvision.net.Network;
import org.oclvision.net.NetworkModel;
import org.oclvision.net.NetworkOutputs;
import org.oclvision.net.graph.Shape;
import org.oclvision.net.seeded.NetText;
import org.oclvision.tensor.Precision;

/** A small network with the common kinds of layer, from wide and shallow to narrow and deep. */
final class NetWorkload implements Workload {
  private final NetworkModel model = NetFiles.seeded(prototxt()).read();

  @Override
  public List<String> prefixes() {
    return List.of("net", "convolution");
  }

  @Override
  public List<Knob> knobs(Schedule schedule) {
    List<Knob> knobs = new ArrayList<>();
    if (schedule == Schedule.CPU) {
      knobs.add(Knob.of("convolution.ITEM_RUNS", 8, 16, 32));
      knobs.add(Knob.of("convolution.WINOGRAD_RUNS", 4, 8, 16));
      knobs.add(Knob.of("convolution.WINOGRAD_CHANNELS", 32, 128));
    } else {
      knobs.add(Knob.of("convolution.TILE", -1, 0, 1, 2, 3));
      knobs.add(Knob.of("net.GROUP_SIZE", 64, 128, 256));
    }
    knobs.add(Knob.of("net.DEPTHWISE_RUN", 1, 2, 4));
    return knobs;
  }

  /** Of results that are scaled to a largest value of 1. */
  @Override
  public double tolerance() {
    return 1e-4;
  }

  @Override
  public Trial prepare(Accelerator accelerator, Owner owner, boolean small) {
    Network network = owner.own(Network.create(accelerator, model, Precision.FLOAT32));
    Blob input =
        owner.own(small ? noise(accelerator, 1, 224, 224) : noise(accelerator, 1, 368, 656));
    NetworkOutputs outputs = owner.own(network.forward(input));
    return new Trial(
        () -> network.forwardInto(input, outputs.asMap()),
        () -> scaled(outputs),
        () -> {
          try (Blob odd = noise(accelerator, 2, 67, 45);
              NetworkOutputs others = network.forward(odd)) {
            return scaled(others);
          }
        });
  }

  private static String prototxt() {
    NetText net = new NetText();
    String x = net.input("image", List.of(1, 3, 224, 224));
    for (int channels = 32; channels <= 256; channels *= 2) {
      x = net.activate(net.convolve("down" + channels, x, channels, 3, 2, 1, 1), "ReLU");
      x = net.activate(net.convolve("full" + channels, x, channels, 3), "ReLU");
      x = net.activate(net.convolve("apart" + channels, x, channels, 3, 1, 1, channels), "ReLU");
      x = net.convolve("mixed" + channels, x, channels, 1);
    }
    return net.toString();
  }

  private static Blob noise(Accelerator accelerator, int batch, int height, int width) {
    return NetValues.upload(accelerator, NetValues.noise(Shape.of(batch, 3, height, width)));
  }

  /** The scale comes last, as a logarithm, so that it is compared too. */
  private static float[] scaled(NetworkOutputs outputs) {
    float[] values = outputs.blob().toArray();
    float largest = 0;
    for (float value : values) {
      largest = Math.max(largest, Math.abs(value));
    }
    for (int i = 0; i < values.length; i++) {
      values[i] /= largest;
    }
    return Samples.joined(List.of(values, new float[] {(float) Math.log(largest)}));
  }
}
