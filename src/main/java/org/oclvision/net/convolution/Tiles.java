package org.oclvision.net.convolution;

import static org.oclvision.internal.Integers.ceilDiv;

import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.oclvision.Schedule;
import org.oclvision.net.launch.Buffer;
import org.oclvision.net.launch.Geometry;
import org.oclvision.net.launch.Grid;
import org.oclvision.net.launch.Launches;

/** Launches kernels/net/convolution/tiled.cl, the GPU's schedule, with the best tile. */
final class Tiles {
  private static final int TEAM_SIZE = 32;
  private static final int BLOCK = 32;

  /** For the biases, the slopes and the Ending. */
  private static final int EXTRA_LOCAL_KILOBYTES = 2;

  private final Geometry geometry;
  private final List<Member> members;
  private final Launches launches;
  private final boolean tensorCores;
  private final int perQuad;
  private final PackedConstants packed;
  private final int quads;
  private final int outputs;

  Tiles(Geometry geometry, List<Member> members, Launches launches) {
    this.geometry = geometry;
    this.members = members;
    this.launches = launches;
    tensorCores = launches.tuning().schedule() == Schedule.NVIDIA;
    perQuad = Tile.QUAD_BYTES / launches.elementBytes();
    packed = new PackedConstants(members, new WeightOrder.ByQuad(perQuad), BLOCK);
    quads = packed.depth() / perQuad;
    outputs = packed.blocks() * BLOCK;
  }

  void plan() {
    Tiling tiling =
        Tile.allowed(tensorCores ? Tile.FOR_TENSOR_CORES : Tile.PORTABLE, launches.tuning())
            .stream()
            .filter(this::fits)
            .flatMap(tile -> Tiling.candidates(tile, geometry, 1))
            .min(Comparator.comparingDouble(this::cycles))
            .orElseThrow(
                () ->
                    new IllegalArgumentException("no convolution tile fits " + launches.device()));
    Tile tile = tiling.tile();
    int sumQuads = tile.pixels() * (tile.channels() + 4) / 4;
    int sumCopies = Math.min(tile.slices(), Integer.highestOneBit(tile.localQuads() / sumQuads));
    launches.add(
        tiling.define(launches.program("convolution/tiled.cl")).define("SUM_COPIES", sumCopies),
        "convolve_tiles",
        Grid.ofGroups(tiling.tiles(geometry, outputs), members.size(), 1, tile.teams() * TEAM_SIZE),
        Buffer.ARENA,
        tiling.toWords(quads, outputs),
        packed.blocks(),
        launches.table(members.stream().flatMapToInt(this::entry).toArray()),
        launches.half() ? packed.halfWeights(launches) : packed.floatWeights(launches),
        packed.biasesAndSlopes(launches));
  }

  private boolean fits(Tile tile) {
    return tile.localKilobytes() + EXTRA_LOCAL_KILOBYTES
            <= launches.device().localMemoryBytes() / 1024
        && tile.teams() * TEAM_SIZE <= launches.device().maxWorkGroupSize();
  }

  /** A rough estimate for the busiest compute unit, with an H100's rates. */
  private double cycles(Tiling tiling) {
    Tile tile = tiling.tile();
    double products = (double) tile.pixels() * tile.channels() * tiling.taps() * tile.stageQuads();
    double perCycle =
        tensorCores
            ? (launches.half() ? 100 : 30)
            : 2.6 * tile.patchPixels() / (tile.patchPixels() + 16) * 32 / perQuad;
    double loading = (tile.weightQuads(tiling.taps()) + tiling.cells() * tile.stageQuads()) / 2.0;
    double ending = 1000 + tile.pixels() * tile.channels() * tile.slices() / 5.0;
    double group = tiling.stages(quads) * (products / perCycle + loading + 100) + ending;
    int perUnit =
        ceilDiv(tiling.tiles(geometry, outputs) * members.size(), launches.device().computeUnits());
    // A unit needs about eight teams to hide its latencies.
    return perUnit * group * Math.sqrt(Math.max(1, 8.0 / perUnit / tile.teams()));
  }

  private IntStream entry(Member member) {
    return IntStream.concat(
        member.endingWords(), member.sourceWords(perQuad, 2 * ceilDiv(quads, 2)));
  }
}
