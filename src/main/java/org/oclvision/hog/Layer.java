package org.oclvision.hog;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.oclvision.hog.WindowLayout.Axis;
import org.oclvision.hog.WindowLayout.Grid;

/** Those of a grid's windows that share their blocks. */
record Layer(Grid grid, Span x, Span y) {
  /**
   * A layer along one axis.
   *
   * @param first the grid's index of the first window
   * @param period the grid's windows from one of these to the next
   * @param step the blocks from one of these windows to the next
   */
  record Span(int first, int period, int windows, int step, int blocks) {}

  /** Splits a grid into layers, and those into bands of about {@code mostValues} at most. */
  static void split(Grid grid, HogGeometry geometry, long mostValues, Consumer<Layer> layers) {
    int down = geometry.blocksDown();
    List<Span> rows = phases(grid.y(), geometry.blockStride().height(), down);
    for (Span x : phases(grid.x(), geometry.blockStride().width(), geometry.blocksAcross())) {
      // Neighbouring bands make a window's height of blocks twice, so they must not be thin.
      long blockRows = Math.max(4L * down, mostValues / x.blocks / geometry.blockLength());
      for (Span y : rows) {
        int band = (int) Math.min(y.windows, (blockRows - down) / y.step + 1);
        for (int done = 0; done < y.windows; done += band) {
          int windows = Math.min(band, y.windows - done);
          layers.accept(
              new Layer(grid, x, span(y.first + done * y.period, y.period, windows, y.step, down)));
        }
      }
    }
  }

  int firstWindow() {
    return grid.firstWindow() + y.first * grid.x().count() + x.first;
  }

  long blocks() {
    return (long) x.blocks * y.blocks;
  }

  /** Windows share blocks only if they are a multiple of the block stride apart. */
  private static List<Span> phases(Axis axis, int blockStride, int windowBlocks) {
    int unit = WindowLayout.gcd(axis.stride(), blockStride);
    int step = axis.stride() / unit;
    boolean farApart = step > Math.max(2 * windowBlocks, 16);
    int period = farApart ? axis.count() : Math.min(axis.count(), blockStride / unit);
    List<Span> phases = new ArrayList<>(period);
    for (int first = 0; first < period; first++) {
      int windows = (axis.count() - first + period - 1) / period;
      phases.add(span(first, period, windows, step, windowBlocks));
    }
    return phases;
  }

  private static Span span(int first, int period, int windows, int step, int windowBlocks) {
    return new Span(first, period, windows, step, (windows - 1) * step + windowBlocks);
  }
}
