package org.oclvision.net.convolution;

import static org.oclvision.internal.Integers.ceilDiv;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.oclvision.internal.HopperPtx;
import org.oclvision.internal.ProgramSpec;
import org.oclvision.net.launch.Geometry;
import org.oclvision.net.launch.Launches;

/** Plans a layer for kernels/net/convolution/hopper/chain.cl, with the best tile. */
final class Warpgroups {
  private final Geometry geometry;
  private final List<Member> members;
  private final Launches launches;
  private final int perQuad;
  private final int weightParts;
  private final int quads;
  private final int outputs;
  private final boolean rectifies;

  Warpgroups(Geometry geometry, List<Member> members, Launches launches) {
    this.geometry = geometry;
    this.members = members;
    this.launches = launches;
    perQuad = Tile.QUAD_BYTES / launches.elementBytes();
    weightParts = launches.half() ? 1 : 2;
    PackedConstants byChannel = new PackedConstants(members, new WeightOrder.ByQuad(perQuad), 1);
    quads = byChannel.depth() / perQuad;
    outputs = byChannel.blocks();
    rectifies =
        switch (members.get(0).layer().activation().kind()) {
          case NONE, RELU, PRELU -> true;
          default -> false;
        };
  }

  void plan() {
    List<Tile> tiles =
        launches.half() ? Tile.FOR_WARPGROUPS_OF_HALVES : Tile.FOR_WARPGROUPS_OF_FLOATS;
    Tiling tiling =
        Tile.allowed(tiles, launches.tuning()).stream()
            .flatMap(tile -> Tiling.candidates(tile, geometry, weightParts))
            .min(Comparator.comparingDouble(each -> cycles(each) + launchCycles(each)))
            .orElseThrow();
    Tile tile = tiling.tile();
    int windowQuads = ceilDiv(quads, tile.stageQuads()) * tile.stageQuads();
    var order = new WeightOrder.ForWarpgroups(perQuad, tiling.taps(), windowQuads);
    PackedConstants packed = new PackedConstants(members, order, tile.channels());
    launches.addLink(
        program(tiling),
        new ChainLink(
            tiling.toWords(quads, outputs),
            tiling.tiles(geometry, outputs),
            members.stream()
                .map(member -> entry(member, order, tile.channels(), packed.blocks()))
                .toList(),
            launches.half()
                ? packed.halfWeights(launches)
                : packed.splitWeights(launches, tiling.taps()),
            tile.teams(),
            Math.min(ChainLink.LONGEST, launches.tuning().value("convolution.CHAIN"))));
    launches.lead().gain(cycles(tiling));
  }

  private ProgramSpec program(Tiling tiling) {
    return tiling
        .define(launches.program("convolution/hopper/chain.cl"))
        .define("MOST_CELLS", tiling.mostCells(weightParts))
        .define("RECTIFIES", rectifies)
        .option(HopperPtx.OPTION);
  }

  /** An estimate for the busiest compute unit. */
  private double cycles(Tiling tiling) {
    int rounds =
        ceilDiv(tiling.tiles(geometry, outputs) * members.size(), launches.device().computeUnits());
    TileCosts costs = launches.half() ? TileCosts.OF_HALVES : TileCosts.OF_FLOATS;
    return rounds * (tiling.stages(quads) * costs.ofStage(tiling) + costs.ofEnding(tiling.tile()));
  }

  /** Less than a launch costs the device, or a chain would keep to the tile of its first layer. */
  private double launchCycles(Tiling tiling) {
    return launches.continuesChain(program(tiling)) ? 0 : 1500 + launches.lead().stall();
  }

  /** An Ending, biases, slopes and sources, in multiples of 8 words. */
  private int[] entry(Member member, WeightOrder order, int block, int blocks) {
    float[] own = new PackedConstants(List.of(member), order, block).packBiasesAndSlopes();
    float[] constants = Arrays.copyOf(own, 2 * block * blocks);
    return Stream.of(
            member.endingWords(),
            IntStream.of(new int[4]),
            IntStream.range(0, constants.length).map(i -> Float.floatToIntBits(constants[i])),
            member.sourceWords(perQuad, 4 * ceilDiv(quads, 4)))
        .flatMapToInt(words -> words)
        .toArray();
  }
}
