package org.oclvision.hog;

import static org.oclvision.internal.Integers.ceilDiv;

import org.oclvision.ComputeDevice;
import org.oclvision.Schedule;
import org.oclvision.internal.ProgramSpec;
import org.oclvision.internal.Tuning;

/**
 * How a work-group makes blocks: in a tile (kernels/hog/blocks_tiled.h) if the geometry fits one,
 * and otherwise one to a work-item (blocks_plain.h).
 */
final class TileShape {
  private static final int BANKS = 32;
  private static final int MAX_TILE_BYTES = 256 << 10;
  private static final int MAX_UNROLLED_VALUES = 160;
  private static final int MAX_UNROLLED_ROWS = 16;
  private static final int MAX_UNROLLED_COLUMNS = 64;
  private static final int PLAIN_GROUP = 32;
  private static final int MAX_STRIP_ROWS = 64;

  private final int lanes;
  private final int group;
  private final int columns;
  private final int blocks;
  private final int slotPitch;
  private final int sumPitch;
  private final int openBlocks;
  private final int wantedTiles;
  private final boolean tiled;

  TileShape(HogGeometry geometry, ComputeDevice device, Tuning tuning) {
    boolean oneItem = tuning.schedule() == Schedule.CPU;
    boolean vectors = oneItem && (device.hasExactSqrt() || !geometry.gamma());
    int tileLanes = vectors ? tuning.value("hog.LANES") : 1;
    int stride = geometry.blockStride().width();
    int blockWidth = geometry.block().width();
    int wanted = Math.max(tuning.value("hog.TILE_COLUMNS"), 4 * blockWidth);
    columns =
        oneItem
            ? ceilDiv(wanted, stride * tileLanes) * stride * tileLanes
            : Math.min(wanted, device.maxWorkGroupSize());
    int tileBlocks = Math.floorDiv(columns - 2 - blockWidth, stride) + 1;

    // A CPU's vectors need room to overhang. A GPU's neighbours should reach different banks.
    int slots = ceilDiv(columns, stride);
    int run = Math.max(1, BANKS / stride);
    slotPitch = tileLanes > 1 ? slots + tileLanes : (ceilDiv(slots, run) | 1) * run;
    int sums = stride * slotPitch;
    sumPitch = oneItem ? sums : sums + Math.floorMod(tileBlocks - sums, BANKS);

    openBlocks = ceilDiv(geometry.block().height(), geometry.blockStride().height());
    wantedTiles = tuning.value("hog.TILES_PER_UNIT") * device.computeUnits();
    tiled =
        tileBlocks > 0
            && unrolls(geometry)
            && tileBytes(geometry, tileLanes, tileBlocks)
                <= Math.min(device.localMemoryBytes(), MAX_TILE_BYTES);
    lanes = tiled ? tileLanes : 1;
    int itemsInTile = oneItem ? 1 : columns;
    group = tiled ? itemsInTile : Math.min(PLAIN_GROUP, device.maxWorkGroupSize());
    blocks = tiled ? tileBlocks : group;
  }

  int lanes() {
    return lanes;
  }

  /** The work-items in a work-group. */
  int group() {
    return group;
  }

  /** The tiles that cover a row of blocks. */
  int across(int rowBlocks) {
    return ceilDiv(rowBlocks, blocks);
  }

  /** Long strips waste less on their first rows, and short ones fill a large device. */
  int stripRows(long tileRows) {
    long rows = Math.max(openBlocks, Math.min(MAX_STRIP_ROWS, tileRows / wantedTiles));
    return tiled ? (int) rows : 1;
  }

  void defineIn(ProgramSpec spec) {
    spec.define("TILED", tiled)
        .define("LANES", lanes)
        .define("TILE_GROUP", group)
        .define("TILE_COLUMNS", columns)
        .define("TILE_BLOCKS", blocks)
        .define("SLOT_PITCH", slotPitch)
        .define("SUM_PITCH", sumPitch);
  }

  private boolean unrolls(HogGeometry geometry) {
    return (long) openBlocks * columnSums(geometry) <= MAX_UNROLLED_VALUES
        && geometry.blockLength() <= MAX_UNROLLED_VALUES
        && geometry.blockStride().height() <= MAX_UNROLLED_ROWS
        && geometry.block().width() <= MAX_UNROLLED_COLUMNS;
  }

  /** The size of the kernel's Tile for colour, with a little to spare. */
  private long tileBytes(HogGeometry geometry, int tileLanes, int tileBlocks) {
    long samplePitch = tileLanes > 1 ? sumPitch : columns + 2;
    long words =
        (geometry.blockStride().height() + 2) * 3L * samplePitch
            + (long) columnSums(geometry) * sumPitch
            + (long) geometry.blockLength() * (tileBlocks + tileLanes)
            + 320;
    return words * Float.BYTES;
  }

  private static int columnSums(HogGeometry geometry) {
    return geometry.block().height() / geometry.cell().height() * geometry.bins();
  }
}
