package org.oclvision.hog;

import java.util.function.IntFunction;
import java.util.function.IntPredicate;

/**
 * A k-d tree that sees each box as a point whose four coordinates are its edges, so that boxes of
 * like position and size are neighbours. Edges are in the order left, top, right, bottom.
 */
final class BoxTree {
  private static final int EDGES = 4;
  private static final int LEAF_SIZE = 12;

  /** The boxes from {@code order[from]} to before {@code order[to]}, and their edges' ranges. */
  private static final class Node {
    final int from;
    final int to;
    final int[] low;
    final int[] high;

    /** Two, or none in a leaf. */
    final Node[] children;

    int remaining;

    Node(int from, int to, int[] low, int[] high, Node[] children) {
      this.from = from;
      this.to = to;
      this.low = low;
      this.high = high;
      this.children = children;
      remaining = to - from;
    }
  }

  private static final Node[] NO_CHILDREN = {};

  private final int[] edges;
  private final int[] order;
  private final boolean[] removed;
  private final Node root;

  BoxTree(int boxes, IntFunction<int[]> edgesOf) {
    edges = new int[boxes * EDGES];
    order = new int[boxes];
    for (int box = 0; box < boxes; box++) {
      System.arraycopy(edgesOf.apply(box), 0, edges, box * EDGES, EDGES);
      order[box] = box;
    }
    removed = new boolean[boxes];
    root = build(0, boxes);
  }

  boolean isRemoved(int box) {
    return removed[box];
  }

  /** Removes and counts the remaining boxes that lie inside these edges and pass the test. */
  int removeWithin(int[] outer, IntPredicate test) {
    int[] low = {outer[0], outer[1], outer[0], outer[1]};
    int[] high = {outer[2], outer[3], outer[2], outer[3]};
    return remove(root, low, high, test);
  }

  private int edge(int box, int edge) {
    return edges[box * EDGES + edge];
  }

  private int remove(Node node, int[] low, int[] high, IntPredicate test) {
    if (node.remaining == 0) {
      return 0;
    }
    for (int edge = 0; edge < EDGES; edge++) {
      if (node.high[edge] < low[edge] || node.low[edge] > high[edge]) {
        return 0;
      }
    }
    int count = 0;
    for (Node child : node.children) {
      count += remove(child, low, high, test);
    }
    if (node.children.length == 0) {
      for (int position = node.from; position < node.to; position++) {
        int box = order[position];
        if (!removed[box] && isWithin(box, low, high) && test.test(box)) {
          removed[box] = true;
          count++;
        }
      }
    }
    node.remaining -= count;
    return count;
  }

  private boolean isWithin(int box, int[] low, int[] high) {
    for (int edge = 0; edge < EDGES; edge++) {
      if (edge(box, edge) < low[edge] || edge(box, edge) > high[edge]) {
        return false;
      }
    }
    return true;
  }

  /** Halves the widest range, which bounds the depth. Only identical boxes make a large leaf. */
  private Node build(int from, int to) {
    int[] low = new int[EDGES];
    int[] high = new int[EDGES];
    int widest = 0;
    for (int edge = 0; edge < EDGES; edge++) {
      int least = Integer.MAX_VALUE;
      int most = Integer.MIN_VALUE;
      for (int position = from; position < to; position++) {
        int value = edge(order[position], edge);
        least = Math.min(least, value);
        most = Math.max(most, value);
      }
      low[edge] = least;
      high[edge] = most;
      if (most - least > high[widest] - low[widest]) {
        widest = edge;
      }
    }
    Node[] children = NO_CHILDREN;
    if (to - from > LEAF_SIZE && low[widest] < high[widest]) {
      int middle = partition(from, to, widest, (low[widest] + high[widest]) >> 1);
      children = new Node[] {build(from, middle), build(middle, to)};
    }
    return new Node(from, to, low, high, children);
  }

  /** Moves the boxes whose edge is at most the pivot to the front, and returns where they end. */
  private int partition(int from, int to, int edge, int pivot) {
    int end = from;
    for (int position = from; position < to; position++) {
      // Always swapping, and adding a sign bit, leaves no branch to mispredict.
      int box = order[position];
      order[position] = order[end];
      order[end] = box;
      end += (edge(box, edge) - pivot - 1) >>> 31;
    }
    return end;
  }
}
