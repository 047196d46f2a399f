package org.oclvision.net.convolution;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.oclvision.net.graph.Activation;
import org.oclvision.net.graph.Filter;
import org.oclvision.net.launch.Slot;

/**
 * One of the dense convolutions that share a launch: a whole layer, or some of its groups.
 *
 * @param firstOutput among the filter's channels, like {@code firstInput}
 */
record Member(Convolution layer, List<Slot> inputs, int firstInput, int firstOutput, int outputs) {
  /** All that a member's packed constants depend on, which its place in the arena is not. */
  record Share(
      Filter filter,
      Activation activation,
      List<Integer> inputChannels,
      int firstInput,
      int firstOutput,
      int outputs) {}

  /** Groups that do not start on a whole vector go together, with zero weights between them. */
  static List<Member> of(Convolution layer) {
    Filter filter = layer.filter();
    if (filter.groups() == 1) {
      return List.of(new Member(layer, layer.inputs(), 0, 0, filter.outputs()));
    }
    int inputs = filter.inputs() / filter.groups();
    int outputs = filter.outputs() / filter.groups();
    int together = Slot.VECTOR / Integer.lowestOneBit(inputs | outputs | Slot.VECTOR);
    List<Member> members = new ArrayList<>();
    for (int first = 0; first < filter.groups(); first += together) {
      int count = Math.min(together, filter.groups() - first);
      Slot input = part(layer.inputs().get(0), first * inputs, count * inputs);
      members.add(
          new Member(layer, List.of(input), first * inputs, first * outputs, count * outputs));
    }
    return members;
  }

  Share share() {
    List<Integer> channels = inputs.stream().map(Slot::channels).toList();
    return new Share(
        layer.filter(), layer.activation(), channels, firstInput, firstOutput, outputs);
  }

  /** The Ending of kernels/net/convolution/ending.h. */
  IntStream endingWords() {
    return Stream.of(
            part(layer.output(), firstOutput, outputs).toWords(),
            part(layer.residual(), firstOutput, outputs).toWords(),
            part(layer.lateResidual(), firstOutput, outputs).toWords(),
            layer.activation().toWords())
        .flatMapToInt(IntStream::of);
  }

  /** Each quad's offset and pitch, in quads. Zeros follow, up to so many quads. */
  IntStream sourceWords(int perQuad, int quads) {
    IntStream.Builder sources = IntStream.builder();
    for (Slot input : inputs) {
      for (int channel = 0; channel < input.paddedChannels(); channel += perQuad) {
        sources.add((input.offset() + channel) / perQuad).add(input.pitch() / perQuad);
      }
    }
    return IntStream.of(Arrays.copyOf(sources.build().toArray(), 2 * quads));
  }

  private static Slot part(@Nullable Slot slot, int first, int channels) {
    return slot == null
        ? new Slot(0, 0, 0)
        : new Slot(slot.offset() + first, slot.pitch(), channels);
  }
}
