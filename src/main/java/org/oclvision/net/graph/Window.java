package org.oclvision.net.graph;

/** How a convolution or a pooling slides along one axis. */
public record Window(int kernel, int stride, int dilation, int padBefore, int padAfter) {
  public static final Window POINT = new Window(1, 1, 1, 0, 0);

  /** Keeps every coordinate that a kernel computes inside an int. */
  private static final int LIMIT = 1 << 24;

  /** Checks numbers that come from a file. */
  public static Window of(long kernel, long stride, long dilation, long padBefore, long padAfter) {
    LayerException.require(
        Math.min(kernel, Math.min(stride, dilation)) >= 1
            && Math.max((double) stride, (double) kernel * (double) dilation) <= LIMIT,
        "its kernel, stride and dilation must be from 1 to " + LIMIT);
    LayerException.require(
        Math.min(padBefore, padAfter) >= 0 && Math.max(padBefore, padAfter) <= LIMIT,
        "its padding must be from 0 to " + LIMIT);
    return new Window((int) kernel, (int) stride, (int) dilation, (int) padBefore, (int) padAfter);
  }

  /** From the first tap to the last. */
  public int span() {
    return (kernel - 1) * dilation + 1;
  }

  /** What becomes of a last window that overhangs the padding. */
  public enum Overhang {
    DROPPED,
    KEPT,
    KEPT_IF_IT_STARTS_INSIDE
  }

  /** How many windows there are. */
  public int positions(int size, Overhang overhang) {
    boolean roundUp = overhang != Overhang.DROPPED;
    int room = size + padBefore + padAfter - span();
    int positions = Math.floorDiv(roundUp ? room + stride - 1 : room, stride) + 1;
    if (overhang == Overhang.KEPT_IF_IT_STARTS_INSIDE
        && (positions - 1) * stride >= size + padBefore) {
      positions--;
    }
    if (positions < 1) {
      throw LayerException.size(
          "its input of " + size + " is smaller than its window of " + span());
    }
    return positions;
  }

  /** The size that a deconvolution makes of this one. */
  public long spread(int size) {
    return (long) (size - 1) * stride + span() - padBefore - padAfter;
  }
}
