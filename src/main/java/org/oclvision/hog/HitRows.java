package org.oclvision.hog;

import java.util.ArrayList;
import java.util.List;

/**
 * Finds hits by their position. They arrive level by level and row by row, so nothing is sorted:
 * the list is only cut wherever the size changes or the order starts again.
 */
final class HitRows {
  /** The rows from {@code firstRow} to before {@code endRow}, whose hits are all of one size. */
  record Level(int width, int height, int firstRow, int endRow) {}

  private final List<Level> levels = new ArrayList<>();
  private final int[] hitX;
  private final int[] rowY;
  private final int[] rowStart;
  private int rows;

  /** Takes at least one hit. */
  HitRows(List<Hit> hits) {
    hitX = new int[hits.size()];
    rowY = new int[hits.size()];
    rowStart = new int[hits.size() + 1];
    Hit last = hits.get(0);
    for (int i = 0; i < hitX.length; i++) {
      Hit hit = hits.get(i);
      boolean newLevel = !follows(hit, last);
      if (newLevel) {
        endLevel(last);
      }
      if (i == 0 || newLevel || hit.y() != last.y()) {
        rowY[rows] = hit.y();
        rowStart[rows++] = i;
      }
      hitX[i] = hit.x();
      last = hit;
    }
    rowStart[rows] = hitX.length;
    endLevel(last);
  }

  List<Level> levels() {
    return levels;
  }

  int rows() {
    return rows;
  }

  int hits() {
    return hitX.length;
  }

  int x(int hit) {
    return hitX[hit];
  }

  int y(int row) {
    return rowY[row];
  }

  /** A row's first hit. It ends where the next row starts. */
  int start(int row) {
    return rowStart[row];
  }

  /** The level's first row at or below {@code y}, or else its end. */
  int rowFrom(Level level, int y) {
    return firstAtLeast(rowY, level.firstRow, level.endRow, y);
  }

  /** Of some hits of one row, the first at or right of {@code x}, or else {@code end}. */
  int hitFrom(int first, int end, int x) {
    return firstAtLeast(hitX, first, end, x);
  }

  private void endLevel(Hit last) {
    int firstRow = levels.isEmpty() ? 0 : levels.get(levels.size() - 1).endRow;
    levels.add(new Level(last.width(), last.height(), firstRow, rows));
  }

  private static boolean follows(Hit hit, Hit last) {
    return hit.width() == last.width()
        && hit.height() == last.height()
        && (hit.y() == last.y() ? hit.x() >= last.x() : hit.y() > last.y());
  }

  private static int firstAtLeast(int[] sorted, int first, int end, int value) {
    int low = first;
    for (int high = end; low < high; ) {
      int middle = (low + high) >>> 1;
      if (sorted[middle] < value) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
