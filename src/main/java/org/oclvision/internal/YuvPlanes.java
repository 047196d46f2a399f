package org.oclvision.internal;

import org.oclvision.YuvLayout;

/**
 * Where a layout keeps its samples. A plane is rows of cells, and a cell holds the plane's samples
 * for one pixel, or for the pixels that share their chroma.
 *
 * @param shiftX 1 if two pixels of a row share their chroma, or else 0
 * @param yFirst the first Y's byte in its row; U and V likewise
 * @param chromaStep the bytes from one U or V to the next
 */
public record YuvPlanes(
    int count, int shiftX, int shiftY, int yFirst, int uFirst, int vFirst, int chromaStep) {

  /** The one table of layouts. */
  public static YuvPlanes of(YuvLayout layout) {
    return switch (layout) {
      case NV12 -> new YuvPlanes(2, 1, 1, 0, 0, 1, 2);
      case NV21 -> new YuvPlanes(2, 1, 1, 0, 1, 0, 2);
      case I420 -> new YuvPlanes(3, 1, 1, 0, 0, 0, 1);
      case I422 -> new YuvPlanes(3, 1, 0, 0, 0, 0, 1);
      case I444 -> new YuvPlanes(3, 0, 0, 0, 0, 0, 1);
      case YUYV -> new YuvPlanes(1, 1, 0, 0, 1, 3, 4);
      case UYVY -> new YuvPlanes(1, 1, 0, 1, 0, 2, 4);
    };
  }

  public int cellBytes(int plane) {
    return holdsChroma(plane) ? chromaStep : 1;
  }

  /** How many cells the first {@code width} pixels of a row touch. */
  public int columns(int plane, int width) {
    return holdsChroma(plane) ? ((width - 1) >> shiftX) + 1 : width;
  }

  public int rows(int plane, int height) {
    return holdsChroma(plane) ? ((height - 1) >> shiftY) + 1 : height;
  }

  public int rowBytes(int plane, int width) {
    return columns(plane, width) * cellBytes(plane);
  }

  /** A plane's stride by Video4Linux's rule, which derives it from the first plane's. */
  public int stride(int plane, int width, int firstStride) {
    return plane == 0
        ? firstStride
        : Math.max(rowBytes(plane, width), (firstStride * chromaStep) >> shiftX);
  }

  /** Of a frame without gaps, if there can be one of this size. */
  public int byteCount(int width, int height) {
    Pixels.denseSize(width, height, YuvPixels.BGR_BYTES);
    long bytes = 0;
    for (int plane = 0; plane < count; plane++) {
      bytes += (long) rowBytes(plane, width) * rows(plane, height);
    }
    return Pixels.checkedSpan(1, 1, bytes, (int) Math.min(bytes, Integer.MAX_VALUE));
  }

  int lumaStep() {
    return count == 1 ? 2 : 1;
  }

  int uPlane() {
    return Math.min(1, count - 1);
  }

  int vPlane() {
    return count - 1;
  }

  private boolean holdsChroma(int plane) {
    return plane >= uPlane();
  }
}
