package org.oclvision.hog;

import java.util.ArrayList;
import java.util.List;
import org.oclvision.hog.HitRows.Level;

/**
 * Greedy non-maximum suppression by intersection over union. A box that is kept visits only the
 * hits around it. Few of those boxes fit around one hit, so the time is linear.
 */
final class OverlapSuppression {
  private final HitRows rows;
  private final double iou;
  private final boolean[] absorbed;

  private OverlapSuppression(HitRows rows, double iou) {
    this.rows = rows;
    this.iou = iou;
    absorbed = new boolean[rows.hits()];
  }

  /** The overlap must be below 1, so that a box absorbs itself. */
  static List<Detection> group(List<Hit> hits, double iou) {
    OverlapSuppression suppression = new OverlapSuppression(new HitRows(hits), iou);
    List<Detection> kept = new ArrayList<>();
    for (int index : BestFirst.order(hits)) {
      if (!suppression.absorbed[index]) {
        Hit best = hits.get(index);
        int count = 0;
        for (Level level : suppression.rows.levels()) {
          count += suppression.absorb(best, level);
        }
        kept.add(best.standingFor(count));
      }
    }
    return kept;
  }

  private int absorb(Hit best, Level level) {
    double areas = (double) best.width() * best.height() + (double) level.width() * level.height();
    double leastShared = areas * iou / (1 + iou);
    // Rounded down, these only bound the search. The test of each hit is exact.
    int leastHeight = (int) (leastShared / Math.min(best.width(), level.width()));
    if (leastHeight > Math.min(best.height(), level.height())) {
      return 0;
    }
    int count = 0;
    int lastY = best.y() + best.height() - leastHeight;
    int row = rows.rowFrom(level, best.y() + leastHeight - level.height());
    for (; row < level.endRow() && rows.y(row) <= lastY; row++) {
      double height = shared(best.y(), best.height(), rows.y(row), level.height());
      int leastWidth = (int) (leastShared / Math.max(height, 1));
      int lastX = best.x() + best.width() - leastWidth;
      int end = rows.start(row + 1);
      int hit = rows.hitFrom(rows.start(row), end, best.x() + leastWidth - level.width());
      for (; hit < end && rows.x(hit) <= lastX; hit++) {
        if (!absorbed[hit]) {
          double area = height * shared(best.x(), best.width(), rows.x(hit), level.width());
          absorbed[hit] = area / (areas - area) > iou;
          count += absorbed[hit] ? 1 : 0;
        }
      }
    }
    return count;
  }

  /** The length that two spans have in common. */
  private static int shared(int start, int size, int otherStart, int otherSize) {
    return Math.max(
        0, Math.min(start + size, otherStart + otherSize) - Math.max(start, otherStart));
  }
}
