package org.oclvision.hog;

import static org.oclvision.hog.ScalePoint.BANDWIDTH_LOG_SCALE;
import static org.oclvision.hog.ScalePoint.BANDWIDTH_X;
import static org.oclvision.hog.ScalePoint.BANDWIDTH_Y;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ForkJoinPool;
import java.util.stream.Collectors;
import java.util.stream.Stream;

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

  /** Fewer walks than this take less time than waking other threads. */
  private static final int FEWEST_IN_PARALLEL = 32;

  /** Walks that are made ahead. Some are in vain, but they differ much in length. */
  private static final int AT_ONCE = 4 * ForkJoinPool.getCommonPoolParallelism();

  /** The cells that a walk crossed, in order, and where it ended. */
  private record Walk(List<Long> cells, ScalePoint end) {}

  private final HitDensity density;
  private final Map<Long, ScalePoint> endsByCell = new HashMap<>();

  Climbs(HitDensity density) {
    this.density = density;
  }

  List<ScalePoint> loneEnds(List<ScalePoint> starts) {
    Stream<ScalePoint> each =
        starts.size() < FEWEST_IN_PARALLEL ? starts.stream() : starts.parallelStream();
    return each.map(start -> walk(start).end()).toList();
  }

  /**
   * Those of walking from each start in turn. A walk's path does not depend on the others, so
   * several are made at once, and then cut where they would have stopped.
   */
  List<ScalePoint> sharedEnds(List<ScalePoint> starts) {
    List<ScalePoint> ends = new ArrayList<>(starts.size());
    while (ends.size() < starts.size()) {
      Map<Long, ScalePoint> firstByCell = new HashMap<>();
      int end = ends.size();
      for (; end < starts.size() && firstByCell.size() < AT_ONCE; end++) {
        long cell = cellOf(starts.get(end));
        if (!endsByCell.containsKey(cell)) {
          firstByCell.putIfAbsent(cell, starts.get(end));
        }
      }
      Map<ScalePoint, Walk> ahead =
          List.copyOf(firstByCell.values()).parallelStream()
              .collect(Collectors.toMap(start -> start, this::walk));
      for (ScalePoint start : starts.subList(ends.size(), end)) {
        Walk walk = ahead.get(start);
        ends.add(share(walk == null ? walk(start) : walk));
      }
    }
    return ends;
  }

  /** Cuts a walk at the first cell that is known, and makes those before it known. */
  private ScalePoint share(Walk walk) {
    List<Long> fresh =
        walk.cells().stream().takeWhile(cell -> !endsByCell.containsKey(cell)).toList();
    ScalePoint end =
        fresh.size() == walk.cells().size()
            ? walk.end()
            : endsByCell.getOrDefault(walk.cells().get(fresh.size()), walk.end());
    fresh.forEach(cell -> endsByCell.put(cell, end));
    return end;
  }

  private Walk walk(ScalePoint start) {
    List<Long> crossed = new ArrayList<>();
    ScalePoint point = start;
    for (int step = 0; step <= MAX_STEPS; step++) {
      long cell = cellOf(point);
      ScalePoint known = endsByCell.get(cell);
      if (known != null) {
        return new Walk(crossed, known);
      }
      crossed.add(cell);
      ScalePoint previous = point;
      point = density.at(previous).uphill();
      if (step > 0 && previous.squaredDistanceTo(point) <= SETTLED_SQUARED_STEP) {
        break;
      }
    }
    return new Walk(crossed, point);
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
