package org.oclvision.hog;

import static org.oclvision.hog.ScalePoint.BANDWIDTH_LOG_SCALE;
import static org.oclvision.hog.ScalePoint.BANDWIDTH_X;
import static org.oclvision.hog.ScalePoint.BANDWIDTH_Y;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Mean-shift's walks up a density. Not thread-safe.
 *
 * <p>A step costs as much as there are hits nearby, so a walk from every hit is quadratic in how
 * densely they lie. Shared walks end where an earlier one did as soon as they enter a cell that it
 * crossed. Then each cell is crossed once, and each hit is near a bounded number of cells.
 */
final class Climbs {
  private static final int MAX_STEPS = 100;
  private static final double SETTLED_SQUARED_STEP = 1e-5;

  /** In bandwidths. Peaks are about two apart at the least. */
  private static final double CELL_SIDE = 0.75;

  private final HitDensity density;
  private final boolean shared;
  private final Map<Long, ScalePoint> endsByCell = new HashMap<>();

  Climbs(HitDensity density, boolean shared) {
    this.density = density;
    this.shared = shared;
  }

  ScalePoint endFrom(ScalePoint start) {
    List<Long> crossed = new ArrayList<>();
    ScalePoint end = walk(start, crossed);
    if (shared) {
      crossed.forEach(cell -> endsByCell.put(cell, end));
    }
    return end;
  }

  private ScalePoint walk(ScalePoint start, List<Long> crossed) {
    ScalePoint point = start;
    for (int step = 0; step <= MAX_STEPS; step++) {
      long cell = cellOf(point);
      ScalePoint known = endsByCell.get(cell);
      if (known != null) {
        return known;
      }
      crossed.add(cell);
      ScalePoint previous = point;
      point = density.at(previous).uphill();
      if (step > 0 && previous.squaredDistanceTo(point) <= SETTLED_SQUARED_STEP) {
        break;
      }
    }
    return point;
  }

  /** Cells widen with the scale, as the bandwidths do. Each axis has 24 bits, and needs 20. */
  private static long cellOf(ScalePoint point) {
    long layer = Math.round(point.logScale() / (CELL_SIDE * BANDWIDTH_LOG_SCALE));
    double side = CELL_SIDE * Math.exp(layer * CELL_SIDE * BANDWIDTH_LOG_SCALE);
    long row = Math.round(point.y() / (side * BANDWIDTH_Y));
    long column = Math.round(point.x() / (side * BANDWIDTH_X));
    return (layer << 48) + (row << 24) + column;
  }
}
