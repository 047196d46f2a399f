package org.oclvision.net.plan;

import static org.oclvision.internal.Integers.ceilDiv;

import java.nio.IntBuffer;
import java.util.List;
import org.oclvision.Schedule;
import org.oclvision.net.graph.Activation;
import org.oclvision.net.graph.Formula;
import org.oclvision.net.graph.Shape;
import org.oclvision.net.graph.Strides;
import org.oclvision.net.launch.Buffer;
import org.oclvision.net.launch.Grid;
import org.oclvision.net.launch.Launches;
import org.oclvision.net.launch.Slot;

/** The launches that move elements between views, with or without arithmetic on the way. */
record Copies(Launches launches) {
  private static final int WORDS_PER_CHANNEL = 5;

  /** The pixels that one work-item packs or unpacks. */
  private static final int CPU_RUN = 32;

  void copy(View source, View destination) {
    combine(Formula.COPY, source, source, Activation.NONE, destination);
  }

  /** Broadcasts the operands. The output is floats, and the activation has no slopes. */
  void combine(Formula formula, View first, View second, Activation activation, View output) {
    View a = first.broadcast(output.shape());
    View b = second.broadcast(output.shape());
    Space space = new Space(output, a, b);
    launches.add(
        // Views say what they hold, so both precisions share the program.
        Launches.numbering(launches.program("strided.cl"), "formula", Formula.values())
            .define("HALF", false),
        "combine",
        Grids.ofSpace(launches, space),
        space.toWords(),
        a.buffer(),
        space.wordsOf(a),
        b.buffer(),
        space.wordsOf(b),
        output.buffer(),
        space.wordsOf(output),
        formula,
        activation.toWords());
  }

  /** The pieces are in one buffer, and their channels one after another make the image. */
  void pack(List<View> pieces, Shape image, Slot output) {
    convert("pack", pieces, image, Buffer.ARENA, output.toWords());
  }

  /** Like {@link #pack}, into row-major floats. */
  void unpack(List<View> pieces, View output) {
    int[] offset = {output.strides().offset()};
    Buffer planes = output.buffer();
    convert("unpack", pieces, output.shape(), planes, new Buffer.Relative(planes, offset));
  }

  private void convert(String kernel, List<View> pieces, Shape image, Buffer target, Object place) {
    IntBuffer channels = IntBuffer.allocate(Math.multiplyExact(image.size(1), WORDS_PER_CHANNEL));
    for (View piece : pieces) {
      Strides strides = piece.strides();
      for (int channel = 0; channel < piece.shape().size(1); channel++) {
        channels.put(strides.offset() + channel * strides.step(1)).put(piece.half() ? 1 : 0);
        channels.put(strides.step(0)).put(strides.step(2)).put(strides.step(3));
      }
    }
    Buffer source = pieces.get(0).buffer();
    int vectors = Slot.padded(image.size(1)) / Slot.VECTOR;
    int run = launches.tuning().schedule() == Schedule.CPU ? CPU_RUN : 1;
    Grid runs =
        Grids.ofItems(launches, image.size(0) * image.size(2) * ceilDiv(image.size(3), run));
    launches.add(
        launches.program("layout.cl").define("RUN", run),
        kernel,
        Grid.ofGroups(runs.groupsX() * vectors, 1, 1, runs.itemsX()),
        source,
        new Buffer.Relative(source, new int[] {0}),
        launches.table(channels.array()),
        new int[] {image.size(0), image.size(1), image.size(2), image.size(3)},
        target,
        place);
  }
}
