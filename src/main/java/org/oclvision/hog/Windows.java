package org.oclvision.hog;

import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.oclvision.hog.HogGeometry.Extent;

/** Which windows of an image to look at: a grid of them, or a list. Immutable. */
public final class Windows implements Serializable {
  private static final long serialVersionUID = 1;
  private static final int MAX_PADDING = 4096;
  private static final int MAX_STRIDE = 1 << 20;
  private static final Windows ALL = new Windows(null, null, 0, 0);

  /** A window's top left pixel. It is negative inside the padding. */
  public record Corner(int x, int y) implements Serializable {}

  private final @Nullable Extent stride;
  private final @Nullable List<Corner> corners;
  private final int paddingX;
  private final int paddingY;

  private Windows(
      @Nullable Extent stride, @Nullable List<Corner> corners, int paddingX, int paddingY) {
    this.stride = stride;
    this.corners = corners;
    this.paddingX = paddingX;
    this.paddingY = paddingY;
  }

  /** A window at every block stride, row by row. */
  public static Windows all() {
    return ALL;
  }

  /** A window every so many pixels, row by row. Multiples of the block stride are the fastest. */
  public static Windows every(int strideX, int strideY) {
    if (strideX < 1 || strideY < 1 || strideX > MAX_STRIDE || strideY > MAX_STRIDE) {
      throw new IllegalArgumentException(
          "a stride must be 1 to " + MAX_STRIDE + ", not " + strideX + "x" + strideY);
    }
    return new Windows(new Extent(strideX, strideY), null, 0, 0);
  }

  /** These windows, in this order. Each must lie inside the image and its padding. */
  public static Windows at(List<Corner> corners) {
    return new Windows(null, List.copyOf(corners), 0, 0);
  }

  /**
   * Lets windows reach this far past each edge, where they see the image mirrored. As in OpenCV,
   * the padding is rounded up to suit the strides: at a stride of 8, 5 becomes 8.
   */
  public Windows padded(int x, int y) {
    if (x < 0 || y < 0 || x > MAX_PADDING || y > MAX_PADDING) {
      throw new IllegalArgumentException(
          "padding must be 0 to " + MAX_PADDING + ", not " + x + "x" + y);
    }
    return new Windows(stride, corners, x, y);
  }

  Windows withStrideOf(Windows other) {
    return new Windows(other.stride, null, paddingX, paddingY);
  }

  Extent stride(HogGeometry geometry) {
    return stride == null ? geometry.blockStride() : stride;
  }

  @Nullable List<Corner> corners() {
    return corners;
  }

  int paddingX() {
    return paddingX;
  }

  int paddingY() {
    return paddingY;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Windows that
        && Objects.equals(stride, that.stride)
        && Objects.equals(corners, that.corners)
        && paddingX == that.paddingX
        && paddingY == that.paddingY;
  }

  @Override
  public int hashCode() {
    return Objects.hash(stride, corners, paddingX, paddingY);
  }

  @Override
  public String toString() {
    String grid = "windows every " + (stride == null ? "block stride" : stride);
    String which = corners == null ? grid : corners.size() + " listed windows";
    return which + ", padded by " + paddingX + "x" + paddingY;
  }
}
