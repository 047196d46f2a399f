package org.oclvision.net.convolution;

import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.oclvision.net.graph.Filter;
import org.oclvision.net.launch.Buffer;
import org.oclvision.net.launch.ChannelVectors;
import org.oclvision.net.launch.Grid;
import org.oclvision.net.launch.Launches;
import org.oclvision.net.launch.Slot;

/** Chooses the launches of convolutions. */
public final class Convolutions {
  private static final int GROUP_SIZE = 64;

  /** As in kernels/net/convolution/plain.cl. */
  private static final int RUN = 4;

  private Convolutions() {}

  /**
   * Plans convolutions that do not depend on each other. They are equal in geometry, groups, output
   * channels, the channels of each input, the activation's kind, and which residuals they have.
   */
  public static void plan(List<Convolution> siblings, Launches launches) {
    siblings.forEach(convolution -> planPlain(convolution, launches));
  }

  private static void planPlain(Convolution convolution, Launches launches) {
    Filter filter = convolution.filter();
    Slot output = convolution.output();
    int runs = (convolution.geometry().outputPixels() + RUN - 1) / RUN;
    int[] inputs =
        convolution.inputs().stream().flatMapToInt(slot -> IntStream.of(slot.toWords())).toArray();
    launches.add(
        launches.program("convolution/plain.cl"),
        "convolve",
        Grid.covering(runs * (output.paddedChannels() / Slot.VECTOR), GROUP_SIZE),
        Buffer.ARENA,
        convolution.geometry().toWords(),
        launches.table(inputs),
        convolution.inputs().size(),
        filter.groups(),
        ChannelVectors.weights(launches, filter),
        ChannelVectors.bias(launches, filter),
        wordsOf(convolution.residual()),
        convolution.activation().toWords(),
        ChannelVectors.slopes(launches, convolution.activation(), output.channels()),
        wordsOf(convolution.lateResidual()),
        output.toWords());
  }

  private static int[] wordsOf(@Nullable Slot slot) {
    return (slot == null ? new Slot(0, 0, 0) : slot).toWords();
  }
}
