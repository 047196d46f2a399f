package org.oclvision;

import org.oclvision.internal.Internals;
import org.oclvision.internal.Pixels;

/**
 * An image in host or device memory; every operation takes either. It has at least one pixel and
 * spans at most 2,000,000,000 bytes.
 *
 * <p>Any number of threads may read an image at once. Writing it while another thread uses it gives
 * unspecified pixels.
 */
public abstract sealed class PixelImage permits HostImage, DeviceImage, YuvImage {
  static {
    Internals.exposePixels(PixelImage::pixels);
  }

  private final PixelFormat format;

  PixelImage(PixelFormat format) {
    this.format = format;
  }

  abstract Pixels pixels();

  public final int width() {
    return pixels().width();
  }

  public final int height() {
    return pixels().height();
  }

  public final PixelFormat format() {
    return format;
  }

  /** The distance from one row to the next, in bytes. For a YUV frame, that of its BGR rows. */
  public final int rowStride() {
    return pixels().stride();
  }

  /** A rectangle of this image that shares its memory. */
  public abstract PixelImage region(int x, int y, int width, int height);

  /** Copies the pixels to an image of the same size and format, on the host or the device. */
  public final void copyTo(PixelImage destination) {
    if (width() != destination.width()
        || height() != destination.height()
        || !format.equals(destination.format)) {
      throw new IllegalArgumentException("cannot copy a " + this + " to a " + destination);
    }
    destination.pixels().requireWritable();
    pixels().copyTo(destination.pixels());
  }

  @Override
  public final String toString() {
    return width() + "x" + height() + " " + format + " " + getClass().getSimpleName();
  }
}
