package org.oclvision.net.convolution;

import static org.oclvision.internal.Integers.ceilDiv;

import java.util.List;
import java.util.stream.IntStream;
import org.oclvision.internal.ProgramSpec;
import org.oclvision.net.launch.Buffer;
import org.oclvision.net.launch.Geometry;
import org.oclvision.net.launch.Grid;
import org.oclvision.net.launch.Launches;
import org.oclvision.net.launch.Slot;

/** Launches the CPU's schedules: runs.cl and winograd.cl of kernels/net/convolution. */
final class Runs {
  private static final int VECTOR = 16;
  private static final int RUN = 6;
  private static final int ITEMS_PER_CORE = 8;

  private final Geometry geometry;
  private final List<Member> members;
  private final Launches launches;
  private final int vectors;
  private final int inputs;

  Runs(Geometry geometry, List<Member> members, Launches launches) {
    this.geometry = geometry;
    this.members = members;
    this.launches = launches;
    // Sums fill three quarters of the registers: 32 wide ones with AVX-512, and else 16 of half.
    int most = launches.tuning().floatsPerVector() >= VECTOR ? 4 : 1;
    int needed = ceilDiv(members.get(0).outputs(), VECTOR);
    vectors = Math.min(most, Integer.highestOneBit(2 * needed - 1));
    inputs = members.stream().mapToInt(member -> member.inputs().size()).max().orElseThrow();
  }

  void plan() {
    Member first = members.get(0);
    int channels =
        Math.min(first.outputs(), first.inputs().stream().mapToInt(Slot::channels).sum());
    // With few tiles to a core, reading four times the weights costs more than is saved.
    if (!launches.half()
        && channels >= launches.tuning().value("convolution.WINOGRAD_CHANNELS")
        && Winograd.suits(geometry)
        && Winograd.tiles(geometry) * members.size() >= 2L * RUN * cores()) {
      planWinograd();
    } else {
      planDirect();
    }
  }

  private void planDirect() {
    // Half the width is nearly as fast, so it wins where it leaves far fewer lanes empty.
    int needed = ceilDiv(members.get(0).outputs(), VECTOR);
    int width =
        vectors == 4 && 2 * ceilDiv(needed, 2) < 0.85 * 4 * ceilDiv(needed, 4) ? 2 : vectors;
    var packed = new PackedConstants(members, new WeightOrder.ByTap(), width * VECTOR);
    int runs = ceilDiv(geometry.outputPixels(), RUN);
    int pieces = ceilDiv(ITEMS_PER_CORE * cores(), packed.blocks() * members.size());
    int itemRuns =
        Math.min(launches.tuning().value("convolution.ITEM_RUNS"), ceilDiv(runs, pieces));
    launches.add(
        program("runs.cl", width),
        "convolve_runs",
        Grid.ofGroups(ceilDiv(runs, itemRuns) * packed.blocks(), members.size(), 1, 1),
        Buffer.ARENA,
        geometry.toWords(),
        itemRuns * RUN,
        packed.blocks(),
        packed.depth(),
        inputs,
        table(),
        launches.table(new int[Slot.padded(packed.depth())]),
        packed.floatWeights(launches),
        packed.biasesAndSlopes(launches));
  }

  private void planWinograd() {
    var packed = new PackedConstants(members, new WeightOrder.ByPoint(), vectors * VECTOR);
    int most = RUN * launches.tuning().value("convolution.WINOGRAD_RUNS");
    int tiles = Math.toIntExact(Winograd.tiles(geometry));
    int perCore = tiles * members.size() / cores() < 4 * most ? 1 : 2;
    int items = ceilDiv(perCore * cores(), members.size());
    int batch = Math.min(most, RUN * ceilDiv(tiles, items * RUN));
    // A cache line between points keeps them out of each other's sets.
    int pointFloats = batch * (packed.depth() + vectors * VECTOR) + VECTOR;
    long bytes = (long) items * members.size() * Winograd.POINTS * pointFloats * Float.BYTES;
    launches.add(
        program("winograd.cl", vectors)
            .defineFloats("NEAR", Winograd.NEAR)
            .defineFloats("FAR", Winograd.FAR),
        "convolve_by_winograd",
        Grid.ofGroups(items, members.size(), 1, 1),
        Buffer.ARENA,
        geometry.toWords(),
        launches.scratch(bytes) / Float.BYTES,
        batch,
        pointFloats,
        packed.blocks(),
        packed.depth(),
        inputs,
        table(),
        packed.floatWeights(launches),
        packed.biasesAndSlopes(launches));
  }

  private int cores() {
    return launches.device().computeUnits();
  }

  private ProgramSpec program(String file, int width) {
    return launches.program("convolution/" + file).define("RUN", RUN).define("VECTORS", width);
  }

  private Buffer table() {
    return launches.table(members.stream().flatMapToInt(this::entry).toArray());
  }

  private IntStream entry(Member member) {
    IntStream slots =
        IntStream.range(0, inputs)
            .mapToObj(i -> i < member.inputs().size() ? member.inputs().get(i) : new Slot(0, 0, 0))
            .flatMapToInt(slot -> IntStream.of(slot.toWords()));
    return IntStream.concat(member.endingWords(), slots);
  }
}
