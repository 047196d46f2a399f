package org.oclvision.hog;

import static org.oclvision.hog.BoxTree.BOTTOM;
import static org.oclvision.hog.BoxTree.EDGES;
import static org.oclvision.hog.BoxTree.LEFT;
import static org.oclvision.hog.BoxTree.RIGHT;
import static org.oclvision.hog.BoxTree.TOP;

import java.util.Arrays;
import org.oclvision.hog.BoxTree.Node;

/**
 * The connected components of boxes that are similar: each edge differs by at most a tenth of the
 * smaller width plus the smaller height.
 *
 * <p>It walks pairs of tree nodes, and skips those that are too far apart or already joined. The
 * first keeps separate clusters cheap, and the second floods.
 */
final class BoxComponents {
  private static final int SIZE_PER_TOLERANCE = 10;

  private final BoxTree tree;
  private final int[] parent;

  /** By node: all its boxes are known to be in one component. */
  private final boolean[] united;

  /** Takes at least one box, laid out for {@link BoxTree}. */
  BoxComponents(int[] edges) {
    tree = new BoxTree(edges);
    parent = new int[edges.length / EDGES];
    Arrays.setAll(parent, box -> box);
    united = new boolean[tree.nodeCount()];
    linkWithin(tree.root());
  }

  /** The lowest-numbered box of this box's component. */
  int firstOf(int box) {
    int at = box;
    while (parent[at] != at) {
      parent[at] = parent[parent[at]];
      at = parent[at];
    }
    return at;
  }

  private void linkWithin(Node node) {
    if (!node.isLeaf()) {
      Node a = node.children[0];
      Node b = node.children[1];
      linkWithin(a);
      linkWithin(b);
      linkAcross(a, b);
      united[node.id] = united[a.id] && united[b.id] && component(a) == component(b);
      return;
    }
    int components = node.to - node.from;
    for (int i = node.from; i < node.to && components > 1; i++) {
      for (int j = i + 1; j < node.to; j++) {
        int a = tree.boxAt(i);
        int b = tree.boxAt(j);
        if (similar(a, b) && join(a, b)) {
          components--;
        }
      }
    }
    united[node.id] = components == 1;
  }

  private void linkAcross(Node a, Node b) {
    boolean oneLinkSuffices = united[a.id] && united[b.id];
    if ((oneLinkSuffices && component(a) == component(b)) || noneSimilar(a, b)) {
      return;
    }
    if (a.isLeaf() && b.isLeaf()) {
      linkLeaves(a, b, oneLinkSuffices);
    } else if (b.isLeaf() || (!a.isLeaf() && a.to - a.from > b.to - b.from)) {
      linkAcross(a.children[1], b);
      linkAcross(a.children[0], b);
    } else {
      linkAcross(a, b.children[0]);
      linkAcross(a, b.children[1]);
    }
  }

  private void linkLeaves(Node a, Node b, boolean oneLinkSuffices) {
    for (int i = a.from; i < a.to; i++) {
      for (int j = b.from; j < b.to; j++) {
        if (similar(tree.boxAt(i), tree.boxAt(j))) {
          join(tree.boxAt(i), tree.boxAt(j));
          if (oneLinkSuffices) {
            return;
          }
        }
      }
    }
  }

  private boolean similar(int a, int b) {
    int difference = 0;
    for (int edge = 0; edge < EDGES; edge++) {
      difference = Math.max(difference, Math.abs(tree.edge(a, edge) - tree.edge(b, edge)));
    }
    int width = Math.min(span(a, LEFT, RIGHT), span(b, LEFT, RIGHT));
    int height = Math.min(span(a, TOP, BOTTOM), span(b, TOP, BOTTOM));
    return tolerates(width + height, difference);
  }

  private int span(int box, int near, int far) {
    return tree.edge(box, far) - tree.edge(box, near);
  }

  /** Exact for two leaves of identical boxes, so large leaves are never compared in vain. */
  private static boolean noneSimilar(Node a, Node b) {
    int gap = 0;
    for (int edge = 0; edge < EDGES; edge++) {
      gap = Math.max(gap, Math.max(a.low[edge] - b.high[edge], b.low[edge] - a.high[edge]));
    }
    int width = Math.min(a.high[RIGHT] - a.low[LEFT], b.high[RIGHT] - b.low[LEFT]);
    int height = Math.min(a.high[BOTTOM] - a.low[TOP], b.high[BOTTOM] - b.low[TOP]);
    return !tolerates(width + height, gap);
  }

  private static boolean tolerates(int widthPlusHeight, int difference) {
    return (long) difference * SIZE_PER_TOLERANCE <= widthPlusHeight;
  }

  private int component(Node node) {
    return firstOf(tree.boxAt(node.from));
  }

  /** Whether they were apart. */
  private boolean join(int a, int b) {
    int first = firstOf(a);
    int second = firstOf(b);
    parent[Math.max(first, second)] = Math.min(first, second);
    return first != second;
  }
}
