package org.oclvision;

import org.oclvision.internal.YuvPlanes;

/** How the 8-bit samples of a {@link YuvImage} are stored. Chroma of odd sizes is rounded up. */
public enum YuvLayout {
  /** A plane of Y, and one of U and V in turn for each 2x2 pixels. Hardware decoders give it. */
  NV12,
  /** Like NV12, with V first. Android's cameras give it. */
  NV21,
  /** Planes of Y, U and V, with chroma for each 2x2 pixels. FFmpeg calls it yuv420p. */
  I420,
  /** Planes of Y, U and V, with chroma for each 2x1 pixels. */
  I422,
  /** Planes of Y, U and V of one size. */
  I444,
  /** One plane, with Y, U, Y and V for each 2x1 pixels. Webcams give it; also called YUY2. */
  YUYV,
  /** One plane, with U, Y, V and Y for each 2x1 pixels. */
  UYVY;

  public int planes() {
    return YuvPlanes.of(this).count();
  }

  /** The size of a frame without gaps between rows or planes. */
  public int byteCount(int width, int height) {
    return YuvPlanes.of(this).byteCount(width, height);
  }
}
