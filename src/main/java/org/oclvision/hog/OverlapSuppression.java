package org.oclvision.hog;

import java.util.ArrayList;
import java.util.List;

/** Greedy non-maximum suppression by intersection over union. */
final class OverlapSuppression {
  private final double iou;
  private final BoxTree tree;

  private OverlapSuppression(List<Detection> boxes, double iou) {
    this.iou = iou;
    int[] edges = new int[boxes.size() * BoxTree.EDGES];
    for (int i = 0; i < boxes.size(); i++) {
      Detection box = boxes.get(i);
      BoxTree.put(edges, i, box.x(), box.y(), box.width(), box.height());
    }
    tree = new BoxTree(edges);
  }

  /** The overlap must be below 1. */
  static List<Detection> group(List<Detection> unsorted, double iou) {
    List<Detection> boxes = BestFirst.sorted(unsorted);
    OverlapSuppression suppression = new OverlapSuppression(boxes, iou);
    List<Detection> kept = new ArrayList<>();
    for (int i = 0; i < boxes.size(); i++) {
      if (!suppression.tree.isRemoved(i)) {
        kept.add(suppression.absorbInto(i, boxes.get(i)));
      }
    }
    return kept;
  }

  /** Takes the box itself too, since it overlaps itself fully. */
  private Detection absorbInto(int index, Detection best) {
    // Boxes overlap by no more than their spans on one axis do, which bounds how far an edge can
    // lie inside or outside this box's. At an overlap of 0 the outer bounds saturate; abs is for
    // -0.
    double inward = 1 - iou;
    double outward = 1 / Math.abs(iou) - 1;
    int[] low = new int[BoxTree.EDGES];
    int[] high = new int[BoxTree.EDGES];
    for (int near = BoxTree.LEFT; near <= BoxTree.TOP; near++) {
      int far = near + 2;
      int start = tree.edge(index, near);
      int size = tree.edge(index, far) - start;
      low[near] = (int) Math.floor(start - size * outward);
      high[near] = (int) Math.ceil(start + size * inward);
      low[far] = (int) Math.floor(start + size - size * inward);
      high[far] = (int) Math.ceil(start + size + size * outward);
    }
    int absorbed = tree.removeWithin(low, high, other -> overlap(index, other) > iou);
    return new Detection(best.x(), best.y(), best.width(), best.height(), best.score(), absorbed);
  }

  private double overlap(int a, int b) {
    double shared = sharedArea(a, b);
    return shared / (sharedArea(a, a) + sharedArea(b, b) - shared);
  }

  private double sharedArea(int a, int b) {
    return sharedSpan(a, b, BoxTree.LEFT, BoxTree.RIGHT)
        * sharedSpan(a, b, BoxTree.TOP, BoxTree.BOTTOM);
  }

  private double sharedSpan(int a, int b, int near, int far) {
    int start = Math.max(tree.edge(a, near), tree.edge(b, near));
    return Math.max(Math.min(tree.edge(a, far), tree.edge(b, far)) - start, 0);
  }
}
