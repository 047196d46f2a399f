package org.oclvision.warp;

import static org.oclvision.internal.Integers.ceilDiv;

import org.jspecify.annotations.Nullable;
import org.oclvision.PixelImage;
import org.oclvision.Schedule;
import org.oclvision.internal.ProgramSpec;
import org.oclvision.internal.Session;
import org.oclvision.internal.Tuning;

/** The shape of a launch in which each work-group makes a tile: see kernels/warp/tiled.h. */
record Tiles(ProgramKey key, int width, int height, int groupRows, long localBytes) {
  private static final int GROUP_COLUMNS = 8;

  /** Null for a program that has none. */
  static @Nullable Tiles of(Session session, ProgramKey key) {
    Tuning tuning = session.tuning();
    if (tuning.schedule() == Schedule.CPU || key.mapping() != Mapping.Kind.AFFINE || key.isArea()) {
      return null;
    }
    boolean small = key.pixelBytes() <= tuning.value("warp.SMALL_PIXEL_BYTES");
    String prefix = small ? "warp.SMALL_" : "warp.LARGE_";
    int groupRows = tuning.value(prefix + "GROUP_ROWS");
    boolean pays = small || key.taps() >= tuning.value("warp.LARGE_TILED_TAPS");
    if (!pays || GROUP_COLUMNS * groupRows > session.device().maxWorkGroupSize()) {
      return null;
    }
    return new Tiles(
        key,
        tuning.value(prefix + "TILE_WIDTH"),
        tuning.value(prefix + "TILE_HEIGHT"),
        groupRows,
        session.device().localMemoryBytes());
  }

  void defineIn(ProgramSpec spec) {
    spec.define("TILE_WIDTH", width).define("TILE_HEIGHT", height).define("GROUP_ROWS", groupRows);
  }

  /** Null where tiles would not fit, or would not pay. */
  @Nullable SourceBox boxFor(Mapping.Affine mapping, PixelImage destination) {
    int taps = key.taps();
    // A warp that shrinks would copy more into a tile's box than its taps read.
    boolean sharesTaps = mapping.sourcePixelsPerPixel() <= Math.max(1.5, taps * taps / 2.0);
    if (!sharesTaps || ceilDiv(destination.height(), height) > WarpArguments.MAX_GROUPS_DOWN) {
      return null;
    }
    SourceBox box = SourceBox.of(mapping, width, height, taps, key.pixelBytes());
    long tileBytes = height * ((long) width * key.pixelBytes() + 32);
    return box.fits(localBytes - tileBytes) ? box : null;
  }

  int[] cover(PixelImage destination, WarpArguments arguments) {
    return arguments.onGroups(
        ceilDiv(destination.width(), width),
        ceilDiv(destination.height(), height),
        GROUP_COLUMNS * groupRows,
        1);
  }
}
