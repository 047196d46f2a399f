package org.oclvision.opencv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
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

  private static final int TEXT_HEADER_BYTES = 1 << 16;
  private static final String WIDTH = "(?<width>\\d{1,18})";
  private static final String HEIGHT = "(?<height>\\d{1,18})";
  private static final String GAP = "(?:\\s|#[^\\r\\n]*+)++";
  private static final Pattern NETPBM = Pattern.compile("P." + GAP + WIDTH + GAP + HEIGHT);
  private static final Pattern PAM =
      Pattern.compile("(?s)(?=.*?\\nWIDTH\\s++" + WIDTH + ").*?\\nHEIGHT\\s++" + HEIGHT);
  private static final Pattern RADIANCE =
      Pattern.compile("(?s).*?\\n-Y " + HEIGHT + " \\+X " + WIDTH);

  static DeclaredSize ofNetpbm(ByteBuffer file) {
    return ofText(file, file.get(1) == '7' ? PAM : NETPBM, 1);
  }

  static DeclaredSize ofRadiance(ByteBuffer file) {
    return ofText(file, RADIANCE, 3 * Float.BYTES);
  }

  private static DeclaredSize ofText(ByteBuffer file, Pattern header, int pixelBytes) {
    Matcher size =
        header.matcher(ISO_8859_1.decode(file.slice(0, Math.min(file.limit(), TEXT_HEADER_BYTES))));
    return size.lookingAt()
        ? new DeclaredSize(
            Long.parseLong(size.group("width")), Long.parseLong(size.group("height")), pixelBytes)
        : UNKNOWN;
  }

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

  long pixels() {
    return width * height;
  }

  void requireWithinLimits(Path file) {
    if (width > MAX_SIDE || height > MAX_SIDE || pixels() > MAX_PIXELS) {
      throw new BadFileException(file, ImageDecoding.TOO_LARGE);
    }
    if ((double) pixels() * (double) pixelBytes > Pixels.MAX_BYTES) {
      throw new BadFileException(
          file,
          "its %sx%s pixels are past the limit of %s bytes"
              .formatted(width, height, Pixels.MAX_BYTES));
    }
  }
}
