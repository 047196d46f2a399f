package org.oclvision.hog;

import java.util.ArrayList;
import java.util.List;

/** Greedy non-maximum suppression by intersection over union. */
final class OverlapSuppression {
  private final List<Detection> boxes;
  private final double iou;
  private final BoxTree tree;
  private final boolean[] taken;
  private int takenCount;

  private OverlapSuppression(List<Detection> bestFirst, double iou) {
    this.boxes = bestFirst;
    this.iou = iou;
    int[] edges = new int[boxes.size() * BoxTree.EDGES];
    for (int i = 0; i < boxes.size(); i++) {
      Detection box = boxes.get(i);
      BoxTree.put(edges, i, box.x(), box.y(), box.width(), box.height());
    }
    tree = new BoxTree(edges);
    taken = new boolean[boxes.size()];
  }

  /** Sorts the list that it is given. The overlap must be below 1. */
  static List<Detection> group(List<Detection> boxes, double iou) {
    boxes.sort(Detection::bestFirst);
    OverlapSuppression suppression = new OverlapSuppression(boxes, iou);
    List<Detection> kept = new ArrayList<>();
    for (int i = 0; i < boxes.size(); i++) {
      if (!suppression.taken[i]) {
        kept.add(suppression.absorbInto(boxes.get(i)));
      }
    }
    return kept;
  }

  /** Takes the box itself too, since it overlaps itself fully. */
  private Detection absorbInto(Detection best) {
    // Boxes overlap by no more than their spans on one axis do, which bounds how far an edge can
    // lie inside or outside this box's. At an overlap of 0 the outer bounds saturate.
    double inward = 1 - iou;
    double outward = 1 / Math.abs(iou) - 1;
    int[] low = new int[BoxTree.EDGES];
    int[] high = new int[BoxTree.EDGES];
    for (int near = BoxTree.LEFT; near <= BoxTree.TOP; near++) {
      int far = near + 2;
      int start = near == BoxTree.LEFT ? best.x() : best.y();
      int size = near == BoxTree.LEFT ? best.width() : best.height();
      low[near] = (int) Math.floor(start - size * outward);
      high[near] = (int) Math.ceil(start + size * inward);
      low[far] = (int) Math.floor(start + size - size * inward);
      high[far] = (int) Math.ceil(start + size + size * outward);
    }
    int before = takenCount;
    tree.forEachWithin(
        low,
        high,
        other -> {
          if (!taken[other] && overlap(best, boxes.get(other)) > iou) {
            taken[other] = true;
            takenCount++;
          }
        });
    return new Detection(
        best.x(), best.y(), best.width(), best.height(), best.score(), takenCount - before);
  }

  private static double overlap(Detection a, Detection b) {
    int width = Math.min(a.x() + a.width(), b.x() + b.width()) - Math.max(a.x(), b.x());
    int height = Math.min(a.y() + a.height(), b.y() + b.height()) - Math.max(a.y(), b.y());
    double shared = (double) Math.max(width, 0) * Math.max(height, 0);
    return shared / ((double) a.width() * a.height() + (double) b.width() * b.height() - shared);
  }
}
