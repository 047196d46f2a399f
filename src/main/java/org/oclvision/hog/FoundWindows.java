package org.oclvision.hog;

import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.RandomAccess;
import org.oclvision.hog.HogGeometry.Extent;

/**
 * The windows that reached a threshold, in their order and at their own level's scale. There may be
 * millions, so each becomes an object only when it is asked for.
 */
final class FoundWindows extends AbstractList<ScoredWindow> implements RandomAccess {
  private final WindowLayout layout;
  private final long[] entries;

  /** Each entry has a window's number in its upper half, and the bits of its score in the lower. */
  FoundWindows(WindowLayout layout, long[] unsorted) {
    this.layout = layout;
    entries = RadixSort.byUpperHalf(unsorted);
  }

  @Override
  public ScoredWindow get(int index) {
    Windows.Corner corner = layout.gridOf(window(index)).cornerOf(window(index));
    return new ScoredWindow(corner.x(), corner.y(), score(index));
  }

  @Override
  public int size() {
    return entries.length;
  }

  /** The same windows in the image's pixels. */
  List<Hit> asHits(Extent window) {
    List<Hit> hits = new ArrayList<>(size());
    for (WindowLayout.Grid grid : layout.grids()) {
      double scale = grid.scale();
      int width = (int) Math.rint(window.width() * scale);
      int height = (int) Math.rint(window.height() * scale);
      for (int i = hits.size(); i < size() && window(i) < grid.endWindow(); i++) {
        Windows.Corner corner = grid.cornerOf(window(i));
        int x = (int) Math.rint(corner.x() * scale);
        int y = (int) Math.rint(corner.y() * scale);
        hits.add(new Hit(x, y, width, height, scale, score(i)));
      }
    }
    return hits;
  }

  private int window(int index) {
    return (int) (entries[index] >>> Integer.SIZE);
  }

  private float score(int index) {
    return Float.intBitsToFloat((int) entries[index]);
  }
}
