package org.oclvision.net.convolution;

import static org.oclvision.internal.Integers.ceilDiv;

import java.util.Comparator;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.oclvision.internal.ProgramSpec;
import org.oclvision.net.launch.Geometry;

/** A convolution's output cut into tiles of one shape, and its taps into windows. */
record Tiling(Tile tile, Cut y, Cut x, boolean pooled) {
  /** Gives a Hopper's work-item a pixel and the one below it. */
  private static final int POOLED_TILE_WIDTH = 8;

  /** Keeps the kernel's division by multiplying exact. */
  private static final int MOST_INPUT_QUADS = 2048;

  /** Keeps the unrolled code small. */
  private static final int MOST_COLUMNS = 16;

  /**
   * The best tiling for each window that fits. A window is whole rows of taps, or one tap.
   *
   * @param weightParts how many quads of local memory a quad of weights takes
   */
  static Stream<Tiling> candidates(Tile tile, Geometry geometry, int weightParts) {
    int rows = geometry.rows().kernel();
    int columns = geometry.columns().kernel();
    Stream<Optional<Tiling>> ofRows =
        IntStream.rangeClosed(1, columns <= MOST_COLUMNS ? Math.min(rows, MOST_COLUMNS) : 0)
            .filter(taps -> rows % taps == 0)
            .mapToObj(taps -> fewestTiles(tile, geometry, weightParts, taps, columns));
    return Stream.concat(ofRows, Stream.of(fewestTiles(tile, geometry, weightParts, 1, 1)))
        .flatMap(Optional::stream);
  }

  int tiles() {
    return y.tiles() * x.tiles();
  }

  /** Of one member, with all its images and channels. */
  int tiles(Geometry geometry, int outputs) {
    return geometry.batch() * tiles() * ceilDiv(outputs, tile.channels());
  }

  int stages(int quads) {
    return ceilDiv(quads, tile.stageQuads()) * windows();
  }

  ProgramSpec define(ProgramSpec program) {
    return tile.define(program)
        .define("WINDOW_ROWS", y.taps())
        .define("WINDOW_COLUMNS", x.taps())
        .define("CELLS_PER_COLUMN", x.taps() > 1 ? x.cellsPerTap() : 0);
  }

  int taps() {
    return y.taps() * x.taps();
  }

  int windows() {
    return y.windows() * x.windows();
  }

  int cells() {
    return y.cells() * x.cells();
  }

  /** The Tiling of kernels/net/convolution/tiling.h. */
  int[] toWords(int quads, int outputs) {
    IntStream rest =
        IntStream.of(
            ceilDiv(1 << 20, x.tile()),
            ceilDiv(1 << 20, x.cells()),
            quads,
            ceilDiv(outputs, tile.channels()),
            pooled ? 1 : 0);
    return IntStream.concat(IntStream.concat(y.words(), x.words()), rest).toArray();
  }

  /** That any tiling with this tile and window can have. */
  int mostCells(int weightParts) {
    int most = mostCells(tile, weightParts * taps());
    return taps() == 1 ? Math.min(most, tile.pixels()) : most;
  }

  /** Hopper's loaders keep each cell's address in a register, so they are limited too. */
  private static int mostCells(Tile tile, int weightsPerQuad) {
    return Math.min(MOST_INPUT_QUADS / tile.stageQuads(), tile.cellsBeside(weightsPerQuad));
  }

  private static int tallest(Tile tile, Cut down, Cut x, int cells) {
    return Math.min(tile.pixels() / x.tile(), down.largestTileWithin(cells / x.cells()));
  }

  private static Optional<Tiling> fewestTiles(
      Tile tile, Geometry geometry, int weightParts, int rows, int columns) {
    Cut down = Cut.of(geometry.inputHeight(), geometry.outputHeight(), geometry.rows(), rows);
    Cut across = Cut.of(geometry.inputWidth(), geometry.outputWidth(), geometry.columns(), columns);
    int cells = mostCells(tile, weightParts * rows * columns);
    if (geometry.pooled()) {
      if (across.largestTileWithin(cells) < POOLED_TILE_WIDTH) {
        return Optional.empty();
      }
      Cut x = across.withTile(POOLED_TILE_WIDTH);
      int height = tallest(tile, down, x, cells) / 2 * 2;
      return height > 0
          ? Optional.of(new Tiling(tile, down.withTile(height), x, true))
          : Optional.empty();
    }
    int widest =
        Math.min(Math.min(tile.pixels(), across.output()), across.largestTileWithin(cells));
    Stream.Builder<Tiling> tilings = Stream.builder();
    for (int width = widest; width > 0; ) {
      Cut x = across.withTilesUpTo(width);
      int height = tallest(tile, down, x, cells);
      if (height > 0) {
        tilings.add(new Tiling(tile, down.withTilesUpTo(height), x, false));
      }
      width = x.tile() - 1;
    }
    // A larger halo costs too, and so do rows that break up the eight pixels of one local read.
    return tilings
        .build()
        .min(
            Comparator.comparingDouble(
                t ->
                    t.tiles()
                        * (8.0 * tile.pixels()
                            + t.cells()
                            + (t.x.tile() % 8 == 0 ? 0 : 2 * t.y.tile()))));
  }
}
