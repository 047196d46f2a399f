package org.oclvision.net.convolution;

import static org.oclvision.internal.Integers.ceilDiv;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.oclvision.OutOfDeviceMemoryException;
import org.oclvision.net.convolution.Member.Share;
import org.oclvision.net.graph.Filter;
import org.oclvision.net.launch.Buffer;
import org.oclvision.net.launch.Launches;

/**
 * The weights, biases and slopes of a launch's members, in blocks of output channels. Each member
 * has as much room as the largest needs, and zeros fill the rest.
 */
final class PackedConstants {
  /** Leaves room in an array for splitting each in two. */
  private static final int MOST_WEIGHTS = 1_000_000_000;

  private record Key(String contents, List<Share> shares, WeightOrder order, int block) {}

  private final List<Share> shares;
  private final WeightOrder order;
  private final int block;
  private final int blocks;
  private final int depth;
  private final int taps;

  PackedConstants(List<Member> members, WeightOrder order, int block) {
    this.shares = members.stream().map(Member::share).toList();
    this.order = order;
    this.block = block;

    blocks = ceilDiv(shares.stream().mapToInt(Share::outputs).max().orElseThrow(), block);
    depth = order.depth(shares.stream().mapToInt(this::inputsOf).max().orElseThrow());
    taps = order.taps(shares.get(0).filter());
  }

  int blocks() {
    return blocks;
  }

  /** The input channels that a block has room for. */
  int depth() {
    return depth;
  }

  Buffer floatWeights(Launches launches) {
    return launches.floats(key("floats"), this::packWeights);
  }

  Buffer halfWeights(Launches launches) {
    return launches.halves(key("halves"), () -> ShortFloats.halves(packWeights()));
  }

  /** For each quad of inputs its heads and then its pairs, as operands.h has them. */
  Buffer splitWeights(Launches launches, int windowTaps) {
    return launches.floats(
        key("split"), () -> ShortFloats.split(packWeights(), 4 * windowTaps * block));
  }

  /** For each block its biases, and then its slopes. */
  Buffer biasesAndSlopes(Launches launches) {
    return launches.floats(key("biases"), this::packBiasesAndSlopes);
  }

  private Key key(String contents) {
    return new Key(contents, shares, order, block);
  }

  private int inputsOf(Share share) {
    return share.inputChannels().stream().mapToInt(order::room).sum();
  }

  private float[] packWeights() {
    if ((double) shares.size() * blocks * block * taps * depth > MOST_WEIGHTS) {
      throw new OutOfDeviceMemoryException(
          "a layer's weights, padded to "
              + block
              + " output channels, exceed "
              + MOST_WEIGHTS
              + " values",
          null);
    }
    int blockSize = block * taps * depth;
    float[] packed = new float[shares.size() * blocks * blockSize];
    Map<Filter, float[]> weights = new HashMap<>();
    for (int member = 0; member < shares.size(); member++) {
      Share share = shares.get(member);
      Filter filter = share.filter();
      float[] source = weights.computeIfAbsent(filter, order::weights);
      int groupInputs = filter.inputs() / filter.groups();
      int groupOutputs = filter.outputs() / filter.groups();
      int[] starts = inputStarts(share);
      int inputs = inputsOf(share);
      int[] tapStarts =
          IntStream.range(0, taps)
              .map(tap -> order.index(tap, taps, 0, inputs, 0, block))
              .toArray();
      for (int output = 0; output < share.outputs(); output++) {
        int channel = share.firstOutput() + output;
        int firstInput = channel / groupOutputs * groupInputs - share.firstInput();
        int start =
            (member * blocks + output / block) * blockSize
                + order.index(0, taps, 0, 0, output % block, block);
        for (int input = 0, next = channel * groupInputs * taps; input < groupInputs; input++) {
          for (int tap = 0; tap < taps; tap++) {
            packed[start + starts[firstInput + input] + tapStarts[tap]] = source[next++];
          }
        }
      }
    }
    return packed;
  }

  /** Where in a block each input channel's first weight goes. */
  private int[] inputStarts(Share share) {
    int inputs = inputsOf(share);
    int[] starts = new int[inputs];
    int next = 0;
    int slotStart = 0;
    for (int channels : share.inputChannels()) {
      for (int channel = 0; channel < channels; channel++) {
        starts[next++] = order.index(0, taps, slotStart + channel, inputs, 0, block);
      }
      slotStart += order.room(channels);
    }
    return starts;
  }

  /** Without an activation the slope is 1, so that a kernel may treat that as a PReLU. */
  float[] packBiasesAndSlopes() {
    float[] packed = new float[shares.size() * blocks * 2 * block];
    for (int member = 0; member < shares.size(); member++) {
      Share share = shares.get(member);
      for (int output = 0; output < share.outputs(); output++) {
        int at = (member * blocks + output / block) * 2 * block + output % block;
        packed[at] = share.filter().bias().get(share.firstOutput() + output);
        packed[at + block] =
            share.activation().isNone()
                ? 1
                : share.activation().slope(share.firstOutput() + output);
      }
    }
    return packed;
  }
}
