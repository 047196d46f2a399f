package org.oclvision.net.convolution;

import static org.oclvision.internal.Integers.ceilDiv;

import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.oclvision.internal.HopperPtx;
import org.oclvision.internal.ProgramSpec;
import org.oclvision.net.graph.Activation;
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
    PackedConstants byChannel = packedIn(1);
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
            .min(Comparator.comparingDouble(this::cycles))
            .orElseThrow();
    int channels = tiling.tile().channels();
    PackedConstants packed = packedIn(channels);
    launches.addLink(
        program(tiling),
        new ChainLink(
            tiling.toWords(quads, outputs),
            tiling.tiles(geometry, outputs),
            members.stream().map(member -> entry(member, packed.blocks() * channels)).toList(),
            launches.half() ? packed.halfWeights(launches) : packed.splitWeights(launches),
            tiling.tile().teams(),
            Math.min(ChainLink.LONGEST, launches.tuning().value("convolution.CHAIN"))));
  }

  private PackedConstants packedIn(int block) {
    return new PackedConstants(members, new WeightOrder.ForWarpgroups(perQuad), block);
  }

  private ProgramSpec program(Tiling tiling) {
    return tiling
        .define(launches.program("convolution/hopper/chain.cl"))
        .define("MOST_CELLS", tiling.mostCells(weightParts))
        .define("RECTIFIES", rectifies)
        .option(HopperPtx.OPTION);
  }

  /** An estimate for the busiest compute unit, fitted to an H100. */
  private double cycles(Tiling tiling) {
    Tile tile = tiling.tile();
    double strips = (double) tiling.taps() * tile.steps() * tile.teams() * tile.patchPixels() / 64;
    double multiplying = weightParts * strips * (14 + 0.38 * tile.patchChannels());
    double loading =
        0.23 * weightParts * tile.weightQuads(tiling.taps())
            + 0.5 * tiling.cells() * tile.stageQuads();
    double ending = 1200 + 0.3 * tile.pixels() * tile.channels();
    int rounds =
        ceilDiv(tiling.tiles(geometry, outputs) * members.size(), launches.device().computeUnits());
    // Less than a launch costs, or a chain would keep to a tile that suited only its first layer.
    double launching = launches.continuesChain(program(tiling)) ? 0 : 1500;
    return launching
        + rounds * (tiling.stages(quads) * (Math.max(multiplying, loading) + 430) + ending);
  }

  /** An Ending, biases, slopes and sources, in multiples of 8 words. */
  private int[] entry(Member member, int channels) {
    Activation activation = member.layer().activation();
    int[] constants = new int[2 * channels];
    for (int output = 0; output < member.outputs(); output++) {
      int channel = member.firstOutput() + output;
      constants[output] = Float.floatToIntBits(member.layer().filter().bias().get(channel));
      constants[channels + output] =
          Float.floatToIntBits(activation.isNone() ? 1 : activation.slope(channel));
    }
    return Stream.of(
            member.endingWords(),
            IntStream.of(new int[4]),
            IntStream.of(constants),
            member.sourceWords(perQuad, 4 * ceilDiv(quads, 4)))
        .flatMapToInt(words -> words)
        .toArray();
  }
}
