package org.oclvision.internal;

/** Where an image's rows are, whatever its channels mean. Strides and sizes are in bytes. */
public sealed interface Pixels permits HostPixels, DevicePixels, YuvPixels {
  /** Leaves room for 32-bit offsets in kernels, and fits in a ByteBuffer. */
  int MAX_BYTES = 2_000_000_000;

  int width();

  int height();

  int stride();

  int pixelBytes();

  /** Whether writing one of the two may change the other. */
  boolean overlaps(Pixels other);

  default void requireWritable() {}

  /** The destination has the same shape, and is writable. */
  void copyTo(Pixels destination);

  default int rowBytes() {
    return width() * pixelBytes();
  }

  /** Whether there are no gaps between the rows. */
  default boolean isDense() {
    return height() == 1 || stride() == rowBytes();
  }

  /** From the first pixel to the end of the last. */
  default int span() {
    return (height() - 1) * stride() + rowBytes();
  }

  /** Where a rectangle starts, once it is known to lie inside. */
  default int offsetOf(int x, int y, int width, int height) {
    if (x < 0 || y < 0 || width < 1 || height < 1 || width > width() - x || height > height() - y) {
      throw new IllegalArgumentException(
          "a region of %sx%s at (%s, %s) is not inside an image of %sx%s"
              .formatted(width, height, x, y, width(), height()));
    }
    return y * stride() + x * pixelBytes();
  }

  static int denseSize(int width, int height, int pixelBytes) {
    return checkedSpan(width, height, (long) width * pixelBytes, pixelBytes);
  }

  /** The span of an image of this shape, if there can be one. */
  static int checkedSpan(int width, int height, long stride, int pixelBytes) {
    long rowBytes = (long) width * pixelBytes;
    if (width < 1 || height < 1) {
      throw misfit(width, height, "has no pixels");
    }
    if (rowBytes > MAX_BYTES
        || stride > MAX_BYTES
        || (height - 1) * stride + rowBytes > MAX_BYTES) {
      throw misfit(width, height, "is past the limit of " + MAX_BYTES + " bytes");
    }
    if (stride < rowBytes) {
      throw misfit(
          width, height, "has rows of " + rowBytes + " bytes, more than its stride of " + stride);
    }
    return (int) ((height - 1) * stride + rowBytes);
  }

  private static IllegalArgumentException misfit(int width, int height, String why) {
    return new IllegalArgumentException("an image of " + width + "x" + height + " " + why);
  }
}
