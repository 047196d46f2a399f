package org.oclvision.net.convolution;

import org.oclvision.net.graph.Filter;
import org.oclvision.net.launch.Slot;

/** How a kernel wants the weights of one block of output channels. */
sealed interface WeightOrder {
  /** How many input channels a slot counts for. */
  default int room(int channels) {
    return Slot.padded(channels);
  }

  /** How many input channels a block has room for, if its largest member has so many. */
  default int depth(int inputs) {
    return inputs;
  }

  /** [tap][input][output], unless an order says otherwise. */
  default int index(int tap, int taps, int input, int inputs, int output, int block) {
    return (tap * inputs + input) * block + output;
  }

  default int taps(Filter filter) {
    return filter.taps();
  }

  /** One output channel's [input][tap], to the start of an array. */
  default void copyWeights(Filter filter, int output, float[] target) {
    filter.copyWeights(output, target);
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

  /**
   * Window after window, each like {@link ByQuad} with room for so many quads, so that a stage is
   * one run of memory. Outputs are shuffled so that a thread's sums are 8 channels in a row.
   */
  record ForWarpgroups(int perQuad, int windowTaps, int quads) implements WeightOrder {
    @Override
    public int depth(int inputs) {
      return quads * perQuad;
    }

    @Override
    public int index(int tap, int taps, int input, int inputs, int output, int block) {
      int column = (output & ~0b11110) | ((output & 0b110) << 2) | ((output & 0b11000) >> 2);
      int deepInput = tap / windowTaps * depth(inputs) + input;
      return new ByQuad(perQuad)
          .index(tap % windowTaps, windowTaps, deepInput, inputs, column, block);
    }
  }

  /** Winograd's points take the place of taps. */
  record ByPoint() implements WeightOrder {
    @Override
    public int taps(Filter filter) {
      return Winograd.POINTS;
    }

    @Override
    public void copyWeights(Filter filter, int output, float[] target) {
      filter.copyWeights(output, target);
      Winograd.transform(target, filter.inputs() / filter.groups());
    }
  }
}
