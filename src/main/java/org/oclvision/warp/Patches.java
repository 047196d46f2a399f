package org.oclvision.warp;

import static org.oclvision.internal.Integers.ceilDiv;

import org.oclvision.PixelImage;
import org.oclvision.Schedule;
import org.oclvision.internal.ProgramSpec;
import org.oclvision.internal.Session;
import org.oclvision.internal.Tuning;

/** The shape of a launch in which each work-item makes a patch: see kernels/warp/patch.h. */
record Patches(int lanes, int steps, int rows, int groupSize) {
  static Patches of(Session session, ProgramKey key) {
    Tuning tuning = session.tuning();
    if (tuning.schedule() == Schedule.CPU) {
      int lanes = Math.min(tuning.value("warp.MAX_LANES"), tuning.floatsPerVector()) >= 16 ? 16 : 8;
      return of(tuning, key.axisByAxis() ? "warp.RESIZE_" : "warp.PATCH_", lanes, 1);
    }
    String prefix = key.isAnchored() ? "warp." + key.mapping() + "_" : "warp.PATCH_";
    int groupSize = Math.min(tuning.value("warp.GROUP_SIZE"), session.device().maxWorkGroupSize());
    return of(tuning, key.isArea() ? "warp.AREA_" : prefix, 1, groupSize);
  }

  private static Patches of(Tuning tuning, String prefix, int lanes, int groupSize) {
    return new Patches(
        lanes, tuning.value(prefix + "STEPS"), tuning.value(prefix + "ROWS"), groupSize);
  }

  void defineIn(ProgramSpec spec) {
    spec.define("LANES", lanes).define("PATCH_STEPS", steps).define("PATCH_ROWS", rows);
  }

  /** Neighbouring work-items should read few cache lines: a row of them, or a block if it turns. */
  int[] cover(PixelImage destination, Mapping mapping, WarpArguments arguments) {
    int groupColumns = Math.min(groupSize, mapping.crossesRows() ? 8 : 32);
    int groupRows = groupSize / groupColumns;
    return arguments.onGroups(
        ceilDiv(destination.width(), groupColumns * lanes * steps),
        Math.min(WarpArguments.MAX_GROUPS_DOWN, ceilDiv(destination.height(), groupRows * rows)),
        groupColumns,
        groupRows);
  }
}
