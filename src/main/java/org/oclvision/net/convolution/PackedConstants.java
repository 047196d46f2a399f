package org.oclvision.net.convolution;

import static org.oclvision.internal.Integers.ceilDiv;

import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.oclvision.OutOfDeviceMemoryException;
import org.oclvision.net.convolution.Member.Share;
import org.oclvision.net.graph.Filter;
import org.oclvision.net.launch.Buffer;
import org.oclvision.net.launch.Launches;
import org.oclvision.net.launch.Upload;

/**
 * The weights, biases and slopes of a launch's members, in blocks of output channels. Each member
 * has as much room as the largest needs, and zeros fill the rest.
 */
final class PackedConstants {
  /** In one block. Leaves room in an array for splitting each in two. */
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
    return weights(launches, "floats", Float.BYTES, upload -> forEachBlock(upload::put));
  }

  Buffer halfWeights(Launches launches) {
    return weights(
        launches,
        "halves",
        Short.BYTES,
        upload -> {
          short[] halves = new short[blockSize()];
          forEachBlock(packed -> upload.put(ShortFloats.halves(packed, halves)));
        });
  }

  /** For each quad of inputs its heads and then its pairs, as operands.h has them. */
  Buffer splitWeights(Launches launches, int windowTaps) {
    int run = 4 * windowTaps * block;
    return weights(
        launches,
        "split",
        2 * Float.BYTES,
        upload -> {
          float[] split = new float[2 * blockSize()];
          forEachBlock(packed -> upload.put(ShortFloats.split(packed, run, split)));
        });
  }

  /** For each block its biases, and then its slopes. */
  Buffer biasesAndSlopes(Launches launches) {
    return launches.floats(
        key("biases"), 2L * shares.size() * blocks * block, this::packBiasesAndSlopes);
  }

  private Buffer weights(Launches launches, String form, int bytesEach, Consumer<Upload> writer) {
    long count = (long) shares.size() * blocks * blockSize();
    return launches.constant(key(form), count * bytesEach, writer);
  }

  private Key key(String contents) {
    return new Key(contents, shares, order, block);
  }

  private int inputsOf(Share share) {
    return share.inputChannels().stream().mapToInt(order::room).sum();
  }

  private int blockSize() {
    if ((double) block * taps * depth > MOST_WEIGHTS) {
      throw new OutOfDeviceMemoryException(
          "the weights of %s output channels exceed %s values".formatted(block, MOST_WEIGHTS),
          null);
    }
    return block * taps * depth;
  }

  /** Every block arrives in the same array. */
  private void forEachBlock(Consumer<float[]> action) {
    float[] packed = new float[blockSize()];
    for (Share share : shares) {
      Filter filter = share.filter();
      int groupInputs = filter.inputs() / filter.groups();
      int groupOutputs = filter.outputs() / filter.groups();
      float[] weights = new float[groupInputs * taps];
      int[] places = placesOf(share);
      for (int first = 0; first < blocks * block; first += block) {
        Arrays.fill(packed, 0);
        for (int output = 0; output < Math.min(block, share.outputs() - first); output++) {
          int channel = share.firstOutput() + first + output;
          int firstInput = channel / groupOutputs * groupInputs - share.firstInput();
          order.copyWeights(filter, channel, weights);
          scatter(
              weights,
              places,
              firstInput * taps,
              packed,
              order.index(0, taps, 0, 0, output, block));
        }
        action.accept(packed);
      }
    }
  }

  private static void scatter(float[] from, int[] places, int firstPlace, float[] to, int start) {
    for (int i = 0; i < from.length; i++) {
      to[start + places[firstPlace + i]] = from[i];
    }
  }

  /** Where in a block the first output's [input][tap] go. */
  private int[] placesOf(Share share) {
    int inputs = inputsOf(share);
    int[] places = new int[inputs * taps];
    int next = 0;
    int slotStart = 0;
    for (int channels : share.inputChannels()) {
      for (int input = slotStart; input < slotStart + channels; input++) {
        for (int tap = 0; tap < taps; tap++) {
          places[next++] = order.index(tap, taps, input, inputs, 0, block);
        }
      }
      slotStart += order.room(channels);
    }
    return places;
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
