package org.oclvision.depth;

import org.oclvision.PixelImage;

/** The size of a camera's frames, in pixels: from 1 to 16,384 each way. */
public record FrameSize(int width, int height) {
  /** Floats place a sample to a small fraction of a pixel up to here. */
  private static final int MAX_SIDE = 16_384;

  /** Refuses a side outside that range. */
  public FrameSize {
    if (width < 1 || height < 1 || width > MAX_SIDE || height > MAX_SIDE) {
      throw new IllegalArgumentException(
          "a frame has 1 to %s pixels each way, not %sx%s".formatted(MAX_SIDE, width, height));
    }
  }

  public static FrameSize of(PixelImage image) {
    return new FrameSize(image.width(), image.height());
  }

  int pixels() {
    return width * height;
  }

  @Override
  public String toString() {
    return width + "x" + height;
  }
}
