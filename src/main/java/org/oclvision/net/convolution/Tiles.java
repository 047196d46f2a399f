package org.oclvision.net.convolution;

import static org.oclvision.net.convolution.Cut.ceilDiv;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.oclvision.Schedule;
import org.oclvision.internal.ProgramSpec;
import org.oclvision.net.launch.Buffer;
import org.oclvision.net.launch.Geometry;
import org.oclvision.net.launch.Grid;
import org.oclvision.net.launch.Launches;
import org.oclvision.net.launch.Slot;

/** Launches kernels/net/convolution/tiled.cl, the GPU's schedule, with the best tile. */
final class Tiles {
  private static final int NVIDIA_REGISTERS = 65_536;

  private final Geometry geometry;
  private final List<Member> members;
  private final Launches launches;
  private final boolean tensorCores;
  private final int perQuad;
  private final PackedConstants packed;
  private final int quads;

  Tiles(Geometry geometry, List<Member> members, Launches launches) {
    this.geometry = geometry;
    this.members = members;
    this.launches = launches;
    tensorCores = launches.tuning().schedule() == Schedule.NVIDIA;
    perQuad = Tile.QUAD_BYTES / launches.elementBytes();
    packed = new PackedConstants(members, new WeightOrder.ByQuad(perQuad), Tile.BLOCK);
    quads = packed.depth() / perQuad;
  }

  void plan() {
    Tiling tiling =
        usableTiles().stream()
            .flatMap(tile -> Tiling.candidates(tile, geometry))
            .min(Comparator.comparingDouble(this::cycles))
            .orElseThrow(
                () ->
                    new IllegalArgumentException("no convolution tile fits " + launches.device()));
    launches.add(
        program(tiling),
        "convolve_tiles",
        Grid.ofGroups(groups(tiling), members.size(), 1, tiling.tile().groupSize()),
        Buffer.ARENA,
        tiling.toWords(quads, packed.blocks()),
        launches.table(members.stream().flatMapToInt(this::entry).toArray()),
        launches.half() ? packed.halfWeights(launches) : packed.floatWeights(launches),
        packed.biasesAndSlopes(launches));
  }

  private ProgramSpec program(Tiling tiling) {
    Tile tile = tiling.tile();
    ProgramSpec program =
        tile.define(launches.program("convolution/tiled.cl"))
            .define("WINDOW_ROWS", tiling.y().taps())
            .define("WINDOW_COLUMNS", tiling.x().taps());
    if (tensorCores) {
      int items = tile.groupSize() * tile.groupsPerUnit(launches.tuning().declarableLocalBytes());
      program.option("-cl-nv-maxrregcount=" + Math.min(255, NVIDIA_REGISTERS / items / 8 * 8));
    }
    return program;
  }

  private List<Tile> usableTiles() {
    List<Tile> tiles = tensorCores ? Tile.FOR_TENSOR_CORES : Tile.PORTABLE;
    int forced = launches.tuning().value("convolution.TILE");
    long localKilobytes = launches.tuning().declarableLocalBytes() / 1024;
    return (forced < 0 ? tiles : List.of(tiles.get(forced % tiles.size())))
        .stream()
            .filter(tile -> tile.localKilobytes() + Tile.EXTRA_LOCAL_KILOBYTES <= localKilobytes)
            .filter(tile -> tile.groupSize() <= launches.device().maxWorkGroupSize())
            .toList();
  }

  private int groups(Tiling tiling) {
    return geometry.batch()
        * tiling.tiles()
        * ceilDiv(packed.blocks() * Tile.BLOCK, tiling.tile().channels());
  }

  /** An estimate for the busiest compute unit. */
  private double cycles(Tiling tiling) {
    Tile tile = tiling.tile();
    double products = (double) tile.pixels() * tile.channels() * tiling.taps() * tile.stageQuads();
    double multiplying = products / (tensorCores ? (launches.half() ? 140 : 60) : 90.0 / perQuad);
    double loading = (tile.weightQuads(tiling.taps()) + tiling.cells() * tile.stageQuads()) / 1.5;
    int stages = ceilDiv(quads, tile.stageQuads()) * tiling.windows();
    int perUnit = ceilDiv(groups(tiling) * members.size(), launches.device().computeUnits());
    return perUnit
        * (stages * (Math.max(multiplying, loading) + loading / 4 + 200)
            + 2000
            + tile.pixels() * tile.channels() * tile.slices() / 10.0);
  }

  /** An Ending, then each quad's offset and pitch, in whole quads. */
  private IntStream entry(Member member) {
    IntStream.Builder sources = IntStream.builder();
    for (Slot input : member.inputs()) {
      for (int channel = 0; channel < input.paddedChannels(); channel += perQuad) {
        sources.add((input.offset() + channel) / perQuad).add(input.pitch() / perQuad);
      }
    }
    int[] padded = Arrays.copyOf(sources.build().toArray(), 4 * ceilDiv(quads, 2));
    return IntStream.concat(member.endingWords(), IntStream.of(padded));
  }
}
