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
        Slot.padded(channels),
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
    long count = (long) Slot.padded(filter.outputs()) * filter.weightsPerOutput();
    return launches.constant(
        new Weights(filter), count * Float.BYTES, upload -> interleave(filter, upload));
  }

  private static void interleave(Filter filter, Upload upload) {
    int inputs = filter.inputs() / filter.groups();
    int taps = filter.taps();
    float[] weights = new float[filter.weightsPerOutput()];
    for (int first = 0; first < filter.outputs(); first += Slot.VECTOR) {
      float[] packed = new float[Math.multiplyExact(Slot.VECTOR, weights.length)];
      for (int lane = 0; lane < Math.min(Slot.VECTOR, filter.outputs() - first); lane++) {
        filter.copyWeights(first + lane, weights);
        for (int i = 0; i < weights.length; i++) {
          packed[(i % taps * inputs + i / taps) * Slot.VECTOR + lane] = weights[i];
        }
      }
      upload.put(packed);
    }
  }
}
