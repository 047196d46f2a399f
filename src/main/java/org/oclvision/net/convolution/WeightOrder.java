package org.oclvision.net.convolution;

import org.oclvision.net.graph.Filter;
import org.oclvision.net.launch.Slot;

/** How a kernel wants the weights of one block of output channels. */
sealed interface WeightOrder {
  /** How many input channels a slot counts for. */
  default int room(int channels) {
    return Slot.padded(channels);
  }

  /** [tap][input][output], unless an order says otherwise. */
  default int index(int tap, int taps, int input, int inputs, int output, int block) {
    return (tap * inputs + input) * block + output;
  }

  default int taps(Filter filter) {
    return filter.stored().shape().count(2, 4);
  }

  /** [output][input][tap]. */
  default float[] weights(Filter filter) {
    return filter.weights();
  }

  /** With no room between slots. */
  record ByTap() implements WeightOrder {
    @Override
    public int room(int channels) {
      return channels;
    }
  }

  /** [input / perQuad][tap][output][input % perQuad]. */
  record ByQuad(int perQuad) implements WeightOrder {
    @Override
    public int index(int tap, int taps, int input, int inputs, int output, int block) {
      return ((input / perQuad * taps + tap) * block + output) * perQuad + input % perQuad;
    }
  }

  /** Like {@link ByQuad}, with outputs shuffled so that a thread's sums are 8 channels in a row. */
  record ForWarpgroups(int perQuad) implements WeightOrder {
    @Override
    public int index(int tap, int taps, int input, int inputs, int output, int block) {
      int column = (output & ~0b11110) | ((output & 0b110) << 2) | ((output & 0b11000) >> 2);
      return new ByQuad(perQuad).index(tap, taps, input, inputs, column, block);
    }
  }

  /** Winograd's points take the place of taps. */
  record ByPoint() implements WeightOrder {
    @Override
    public int taps(Filter filter) {
      return Winograd.POINTS;
    }

    @Override
    public float[] weights(Filter filter) {
      return Winograd.transform(filter.weights());
    }
  }
}
