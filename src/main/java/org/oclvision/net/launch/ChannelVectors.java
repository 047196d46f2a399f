package org.oclvision.net.launch;

import org.oclvision.net.graph.Activation;
import org.oclvision.net.graph.Constant;
import org.oclvision.net.graph.Filter;

/** Constant floats for kernels that work on 8 channels at once. The spare lanes are zero. */
public final class ChannelVectors {
  private record PerChannel(Constant values, int channels) {}

  private record Weights(Filter filter) {}

  private ChannelVectors() {}

  /** A single number stands for every channel. */
  public static Buffer of(Launches launches, Constant values, int channels) {
    return launches.floats(
        new PerChannel(values, channels),
        () -> {
          float[] padded = new float[Slot.padded(channels)];
          for (int channel = 0; channel < channels; channel++) {
            padded[channel] = values.forChannel(channel);
          }
          return padded;
        });
  }

  public static Buffer bias(Launches launches, Filter filter) {
    return of(launches, filter.bias(), filter.outputs());
  }

  /** Zeros for an activation that has none. */
  public static Buffer slopes(Launches launches, Activation activation, int channels) {
    Constant slopes = activation.slopes();
    return of(launches, slopes == null ? Constant.scalar(0) : slopes, channels);
  }

  /** [out / 8, height, width, in / groups, out % 8]. */
  public static Buffer weights(Launches launches, Filter filter) {
    return launches.floats(new Weights(filter), () -> interleave(filter));
  }

  private static float[] interleave(Filter filter) {
    float[] weights = filter.weights();
    int inputs = filter.inputs() / filter.groups();
    int taps = weights.length / filter.outputs() / inputs;
    float[] packed = new float[Math.multiplyExact(Slot.padded(filter.outputs()), inputs * taps)];
    for (int output = 0, next = 0; output < filter.outputs(); output++) {
      int lane = output % Slot.VECTOR;
      int first = (output - lane) * inputs * taps + lane;
      for (int input = 0; input < inputs; input++) {
        for (int tap = 0; tap < taps; tap++) {
          packed[first + (tap * inputs + input) * Slot.VECTOR] = weights[next++];
        }
      }
    }
    return packed;
  }
}
