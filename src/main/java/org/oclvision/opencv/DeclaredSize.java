package org.oclvision.opencv;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import org.oclvision.BadFileException;
import org.oclvision.internal.Pixels;

/**
 * What a header says of its image, so that one that is too large is refused before it is read.
 *
 * @param pixelBytes the least that a decoded pixel takes
 */
record DeclaredSize(long width, long height, long pixelBytes) {
  /** For a header that is cut off or odd, on which the codec has the last word. */
  static final DeclaredSize UNKNOWN = new DeclaredSize(0, 0, 0);

  // OpenCV's own limits.
  private static final int MAX_SIDE = 1 << 20;
  private static final int MAX_PIXELS = 1 << 30;

  static DeclaredSize ofGif(ByteBuffer file) {
    ByteBuffer gif = file.duplicate().order(ByteOrder.LITTLE_ENDIAN);
    return gif.limit() < 10 ? UNKNOWN : new DeclaredSize(gif.getChar(6), gif.getChar(8), 3);
  }

  static DeclaredSize ofBmp(ByteBuffer file) {
    ByteBuffer bmp = file.duplicate().order(ByteOrder.LITTLE_ENDIAN);
    // OS/2's header of 12 bytes has shorter fields. A negative height means top down.
    return bmp.limit() < 26 || bmp.getInt(14) <= 12
        ? UNKNOWN
        : new DeclaredSize(bmp.getInt(18), Math.abs((long) bmp.getInt(22)), 1);
  }

  static DeclaredSize ofWebp(ByteBuffer file) {
    ByteBuffer webp = file.duplicate().order(ByteOrder.LITTLE_ENDIAN);
    if (webp.limit() < 30) {
      return UNKNOWN;
    }
    // The first chunk is "VP8 " (lossy), "VP8L" (lossless) or "VP8X" (extended).
    return switch (webp.get(15)) {
      case ' ' -> new DeclaredSize(webp.getChar(26) & 0x3fff, webp.getChar(28) & 0x3fff, 3);
      case 'L' ->
          new DeclaredSize(
              (webp.getInt(21) & 0x3fff) + 1, ((webp.getInt(21) >> 14) & 0x3fff) + 1, 3);
      case 'X' -> new DeclaredSize((webp.getInt(23) >>> 8) + 1, (webp.getInt(26) >>> 8) + 1, 3);
      default -> UNKNOWN;
    };
  }

  void requireWithinLimits(Path file) {
    if (width > MAX_SIDE || height > MAX_SIDE || width * height > MAX_PIXELS) {
      throw new BadFileException(file, ImageDecoding.TOO_LARGE);
    }
    if ((double) (width * height) * (double) pixelBytes > Pixels.MAX_BYTES) {
      throw new BadFileException(
          file,
          "its %sx%s pixels are past the limit of %s bytes"
              .formatted(width, height, Pixels.MAX_BYTES));
    }
  }
}
