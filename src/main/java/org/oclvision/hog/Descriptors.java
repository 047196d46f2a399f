package org.oclvision.hog;

import java.util.Arrays;
import java.util.Objects;

/** The descriptors of some windows, in OpenCV's order. */
public final class Descriptors {
  private final WindowLayout windows;
  private final int length;
  private final float[] values;

  Descriptors(WindowLayout windows, int length, float[] values) {
    this.windows = windows;
    this.length = length;
    this.values = values;
  }

  /** The number of windows. */
  public int count() {
    return windows.count();
  }

  /** The number of values in each descriptor. */
  public int length() {
    return length;
  }

  public Windows.Corner corner(int window) {
    return windows.gridOf(Objects.checkIndex(window, count())).cornerOf(window);
  }

  /** A copy of one window's descriptor. */
  public float[] get(int window) {
    int start = Objects.checkIndex(window, count()) * length;
    return Arrays.copyOfRange(values, start, start + length);
  }

  /** All descriptors, one after another. The array can be large, so it is not copied. */
  public float[] values() {
    return values;
  }
}
