package org.oclvision.net.convolution;

import static org.oclvision.net.convolution.Cut.ceilDiv;

import java.util.List;
import java.util.stream.IntStream;
import org.oclvision.net.launch.Buffer;
import org.oclvision.net.launch.Geometry;
import org.oclvision.net.launch.Grid;
import org.oclvision.net.launch.Launches;
import org.oclvision.net.launch.Slot;

/** Launches kernels/net/convolution/runs.cl, the CPU's schedule. */
final class Runs {
  private static final int VECTOR = 16;
  private static final int RUN = 6;
  private static final int ITEMS_PER_CORE = 8;

  private Runs() {}

  static void plan(Geometry geometry, List<Member> members, Launches launches) {
    // Sums fill three quarters of the registers: 32 wide ones with AVX-512, and else 16 of half.
    int most = launches.tuning().floatsPerVector() >= VECTOR ? 4 : 1;
    int vectors = Math.min(most, Integer.highestOneBit(2 * ceilDiv(members.get(0).outputs(), VECTOR) - 1));
    var packed = new PackedConstants(members, new PackedConstants.ByTap(), vectors * VECTOR);
    int inputs = members.stream().mapToInt(member -> member.inputs().size()).max().orElseThrow();

    int runs = ceilDiv(geometry.outputPixels(), RUN);
    int pieces = ceilDiv(ITEMS_PER_CORE * launches.device().computeUnits(), packed.blocks() * members.size());
    int itemRuns = Math.min(launches.tuning().value("convolution.ITEM_RUNS"), ceilDiv(runs, pieces));
    launches.add(
        launches.program("convolution/runs.cl").define("RUN", RUN).define("VECTORS", vectors),
        "convolve_runs",
        Grid.ofGroups(ceilDiv(runs, itemRuns) * packed.blocks(), members.size(), 1, 1),
        Buffer.ARENA,
        geometry.toWords(),
        itemRuns * RUN,
        packed.blocks(),
        packed.depth(),
        inputs,
        launches.table(members.stream().flatMapToInt(member -> entry(member, inputs)).toArray()),
        launches.table(new int[Slot.padded(packed.depth())]),
        packed.floatWeights(launches),
        packed.biasesAndSlopes(launches));
  }

  private static IntStream entry(Member member, int inputs) {
    IntStream slots =
        IntStream.range(0, inputs)
            .mapToObj(i -> i < member.inputs().size() ? member.inputs().get(i) : new Slot(0, 0, 0))
            .flatMapToInt(slot -> IntStream.of(slot.toWords()));
    return IntStream.concat(member.endingWords(), slots);
  }
}
