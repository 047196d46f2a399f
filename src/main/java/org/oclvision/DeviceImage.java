package org.oclvision;

import org.oclvision.internal.DevicePixels;

/** An image in an accelerator's memory. Calls on it run in the order in which they were made. */
public final class DeviceImage extends PixelImage implements DeviceData {
  private final DevicePixels pixels;
  private final boolean ownsMemory;

  DeviceImage(DevicePixels pixels, PixelFormat format, boolean ownsMemory) {
    super(format);
    this.pixels = pixels;
    this.ownsMemory = ownsMemory;
  }

  @Override
  DevicePixels pixels() {
    return pixels;
  }

  /** {@inheritDoc} It needs no closing, and is usable until this image is closed. */
  @Override
  public DeviceImage region(int x, int y, int width, int height) {
    return new DeviceImage(pixels.region(x, y, width, height), format(), false);
  }

  /** Copies the pixels to a new host image. */
  public HostImage download() {
    HostImage copy = HostImage.allocate(width(), height(), format());
    copyTo(copy);
    return copy;
  }

  /** Gives the memory back to the accelerator. Repeatable; a region ignores it. */
  @Override
  public void close() {
    if (ownsMemory) {
      pixels.memory().close();
    }
  }
}
