package org.oclvision.hog;

import java.util.ArrayList;
import java.util.List;

/** OpenCV's {@code HOGDescriptor.groupRectangles}. */
final class SimilarBoxes {
  /** How far a box may stick out of another, as a share of the other's size, and be inside it. */
  private static final double MARGIN = 0.2;

  /** A group with fewer hits yields to any group around it. */
  private static final int FIRM_HITS = 3;

  private SimilarBoxes() {}

  static List<Detection> group(List<Hit> hits, int threshold) {
    BoxComponents components = new BoxComponents(new HitRows(hits));

    List<Sum> sums = new ArrayList<>();
    int[] sumOf = new int[hits.size()];
    int box = 0;
    for (Hit hit : hits) {
      int first = components.firstOf(box);
      if (first == box++) {
        sumOf[first] = sums.size();
        sums.add(new Sum());
      }
      sums.get(sumOf[first]).add(hit);
    }
    List<Detection> groups = new ArrayList<>();
    for (Sum sum : sums) {
      if (sum.count > threshold) {
        groups.add(sum.average());
      }
    }
    return groups.size() < 2 ? groups : withoutNested(groups);
  }

  private static List<Detection> withoutNested(List<Detection> groups) {
    BoxTree tree = new BoxTree(groups.size(), i -> edgesOf(groups.get(i)));
    for (int i = 0; i < groups.size(); i++) {
      int self = i;
      Detection outer = groups.get(i);
      int marginX = (int) Math.rint(outer.width() * MARGIN);
      int marginY = (int) Math.rint(outer.height() * MARGIN);
      int left = outer.x() - marginX;
      int top = outer.y() - marginY;
      int right = outer.x() + outer.width() + marginX;
      int bottom = outer.y() + outer.height() + marginY;
      tree.removeWithin(
          new int[] {left, top, right, bottom},
          inner -> inner != self && yields(groups.get(inner), outer));
    }
    List<Detection> kept = new ArrayList<>();
    for (int i = 0; i < groups.size(); i++) {
      if (!tree.isRemoved(i)) {
        kept.add(groups.get(i));
      }
    }
    return kept;
  }

  private static int[] edgesOf(Detection box) {
    return new int[] {box.x(), box.y(), box.x() + box.width(), box.y() + box.height()};
  }

  private static boolean yields(Detection inner, Detection outer) {
    return inner.hits() < FIRM_HITS || outer.hits() > inner.hits();
  }

  private static final class Sum {
    private long x;
    private long y;
    private long width;
    private long height;
    private double best = Double.NEGATIVE_INFINITY;
    private int count;

    void add(Hit hit) {
      x += hit.x();
      y += hit.y();
      width += hit.width();
      height += hit.height();
      best = Math.max(best, hit.score());
      count++;
    }

    Detection average() {
      return new Detection(mean(x), mean(y), mean(width), mean(height), best, count);
    }

    /** Multiplies by the reciprocal, as OpenCV does: a division rounds some halves differently. */
    private int mean(long total) {
      return (int) Math.rint((double) total * (1.0 / count));
    }
  }
}
