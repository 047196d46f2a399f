package org.oclvision.internal;

import java.nio.Buffer;

/** Whether two sets of rows have bytes in common. Unlike {@link Pixels#overlaps}, it is exact. */
public enum Overlap {
  NONE,
  PARTIAL,
  /** The same rows, in the same shape. */
  IDENTICAL;

  /** Refuses read-only host memory, which does not tell where it lies. */
  public static Overlap ofWritable(Pixels first, Pixels second) {
    if (!first.overlaps(second)) {
      return NONE;
    }
    long firstRow = startOf(first);
    long secondRow = startOf(second);
    if (firstRow == secondRow
        && first.width() == second.width()
        && first.height() == second.height()
        && first.pixelBytes() == second.pixelBytes()
        && first.span() == second.span()) {
      return IDENTICAL;
    }
    long firstEnd = firstRow + first.span();
    long secondEnd = secondRow + second.span();
    while (firstRow < firstEnd && secondRow < secondEnd) {
      if (firstRow + first.rowBytes() <= secondRow) {
        firstRow += first.stride();
      } else if (secondRow + second.rowBytes() <= firstRow) {
        secondRow += second.stride();
      } else {
        return PARTIAL;
      }
    }
    return NONE;
  }

  private static long startOf(Pixels pixels) {
    pixels.requireWritable();
    if (!(pixels instanceof HostPixels host)) {
      return ((DevicePixels) pixels).offset();
    }
    Buffer storage = host.storage();
    return storage.isDirect()
        ? host.address()
        : (long) storage.arrayOffset() * (host.span() / storage.capacity());
  }
}
