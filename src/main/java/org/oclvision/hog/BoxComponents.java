package org.oclvision.hog;

import java.util.List;
import org.oclvision.hog.HitRows.Level;

/**
 * The connected components of hits that are similar: each edge differs by at most a tenth of the
 * smaller width plus the smaller height.
 *
 * <p>Similar neighbours in a row form a run. Each run then meets only the runs that are near it, in
 * a few rows of a few levels, so the time is linear and floods, whose runs are long, are cheap.
 */
final class BoxComponents {
  private static final int SIZE_PER_TOLERANCE = 10;

  /** Along one axis, how far a box may start after another and be similar. It may be empty. */
  private record Offsets(int least, int most) {
    static Offsets of(int tolerance, int growth) {
      return new Offsets(-tolerance - Math.min(growth, 0), tolerance - Math.max(growth, 0));
    }
  }

  private final HitRows rows;
  private final int[] parent;

  /** Each run's first hit, and each row's first run. Both end where the next starts. */
  private final int[] runStart;

  private final int[] rowRun;

  BoxComponents(HitRows rows) {
    this.rows = rows;
    parent = new int[rows.hits()];
    runStart = new int[rows.hits() + 1];
    rowRun = new int[rows.rows() + 1];
    List<Level> levels = rows.levels();
    levels.forEach(this::findRuns);
    for (int i = 0; i < levels.size(); i++) {
      for (int j = i; j < levels.size(); j++) {
        linkLevels(levels.get(i), levels.get(j));
      }
    }
  }

  /** The lowest-numbered hit of this hit's component. */
  int firstOf(int hit) {
    int at = hit;
    while (parent[at] != at) {
      parent[at] = parent[parent[at]];
      at = parent[at];
    }
    return at;
  }

  private void findRuns(Level level) {
    int tolerance = tolerance(level, level);
    int runs = rowRun[level.firstRow()];
    for (int row = level.firstRow(); row < level.endRow(); row++) {
      for (int hit = rows.start(row); hit < rows.start(row + 1); hit++) {
        if (hit == rows.start(row) || rows.x(hit) - rows.x(hit - 1) > tolerance) {
          runStart[runs++] = hit;
        }
        parent[hit] = runStart[runs - 1];
      }
      rowRun[row + 1] = runs;
    }
    runStart[runs] = rows.start(level.endRow());
  }

  private void linkLevels(Level a, Level b) {
    Offsets across = Offsets.of(tolerance(a, b), b.width() - a.width());
    Offsets down = Offsets.of(tolerance(a, b), b.height() - a.height());
    if (across.least > across.most || down.least > down.most) {
      return;
    }
    for (int row = a.firstRow(); row < a.endRow(); row++) {
      int other = Math.max(row + 1, rows.rowFrom(b, rows.y(row) + down.least));
      for (; other < b.endRow() && rows.y(other) <= rows.y(row) + down.most; other++) {
        linkRows(row, other, across);
      }
    }
  }

  private void linkRows(int a, int b, Offsets across) {
    int nearest = rowRun[b];
    int end = rowRun[b + 1];
    for (int run = rowRun[a]; run < rowRun[a + 1]; run++) {
      while (nearest < end && right(nearest) < left(run) + across.least) {
        nearest++;
      }
      for (int other = nearest; other < end && left(other) <= right(run) + across.most; other++) {
        int first = firstOf(runStart[run]);
        int second = firstOf(runStart[other]);
        if (first != second && holdSimilarHits(run, other, across)) {
          parent[Math.max(first, second)] = Math.min(first, second);
        }
      }
    }
  }

  /** Runs that lie side by side may still miss, if the offsets are narrower than their gaps. */
  private boolean holdSimilarHits(int a, int b, Offsets across) {
    int hit = rows.hitFrom(runStart[a], runStart[a + 1], left(b) - across.most);
    for (int other = runStart[b]; hit < runStart[a + 1]; hit++) {
      other = rows.hitFrom(other, runStart[b + 1], rows.x(hit) + across.least);
      if (other == runStart[b + 1]) {
        return false;
      }
      if (rows.x(other) <= rows.x(hit) + across.most) {
        return true;
      }
    }
    return false;
  }

  private int left(int run) {
    return rows.x(runStart[run]);
  }

  private int right(int run) {
    return rows.x(runStart[run + 1] - 1);
  }

  private static int tolerance(Level a, Level b) {
    return (Math.min(a.width(), b.width()) + Math.min(a.height(), b.height())) / SIZE_PER_TOLERANCE;
  }
}
