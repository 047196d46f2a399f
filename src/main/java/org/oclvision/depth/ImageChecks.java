package org.oclvision.depth;

import org.oclvision.PixelFormat;
import org.oclvision.PixelImage;

/** Refuses images that registration cannot take. */
final class ImageChecks {
  private ImageChecks() {}

  static void requireDepth(PixelImage depth) {
    PixelFormat format = depth.format();
    if (!format.equals(PixelFormat.GRAY16) && !format.equals(PixelFormat.GRAY_FLOAT)) {
      throw new IllegalArgumentException(
          "depth has one channel of 16 bits or of floats, and this image is " + format);
    }
  }

  static void requireLabels(PixelFormat format, int none) {
    if (!format.equals(PixelFormat.GRAY8) && !format.equals(PixelFormat.GRAY16)) {
      throw new IllegalArgumentException("labels have one channel of 8 or 16 bits, not " + format);
    }
    if (none >> (Byte.SIZE * format.bytesPerPixel()) != 0) {
      throw new IllegalArgumentException("the label " + none + " does not fit in " + format);
    }
  }

  static void requireShape(PixelImage image, FrameSize size, PixelFormat format, String what) {
    if (image.width() != size.width()
        || image.height() != size.height()
        || !image.format().equals(format)) {
      throw new IllegalArgumentException(
          "%s must be %s %s, and is a %s".formatted(what, size, format, image));
    }
  }
}
