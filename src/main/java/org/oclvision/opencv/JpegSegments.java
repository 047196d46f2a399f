package org.oclvision.opencv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Set;
import java.util.stream.IntStream;
import org.oclvision.BadFileException;

/** What a JPEG's markers say. */
final class JpegSegments {
  // Huffman's code takes a bit or more for each block of 8x8, which sampling may stretch fourfold.
  private static final long MAX_PIXELS_PER_BYTE = 8 * 64 * 4;
  private static final int FIRST_ARITHMETIC_FRAME = 0xc9;
  private static final int END_OF_IMAGE = 0xd9;
  private static final int START_OF_SCAN = 0xda;
  private static final int PROFILE = 0xe2;
  private static final int COMMENT = 0xfe;
  // Among the markers that start a frame, but do not.
  private static final Set<Integer> TABLE_MARKERS = Set.of(0xc4, 0xc8, 0xcc);
  // A component's samples across and down, a digit each.
  private static final int ONE_SAMPLE = 0x11;
  private static final Set<Integer> LUMA_OF_422_AND_420 = Set.of(0x21, 0x22);
  private static final byte[] EXIF = "Exif\0\0".getBytes(ISO_8859_1);

  private JpegSegments() {}

  /** From the frame header. */
  static DeclaredSize declaredSize(Path file, ByteBuffer jpeg) {
    int at = frameHeader(jpeg);
    if (at < 0) {
      return DeclaredSize.UNKNOWN;
    }
    DeclaredSize size =
        new DeclaredSize(jpeg.getChar(at + 7), jpeg.getChar(at + 5), jpeg.get(at + 9) == 1 ? 1 : 3);
    size.requireWithinLimits(file);
    // A decoder would make up all that is missing, which takes gigabytes and many seconds.
    if (marker(jpeg, at) < FIRST_ARITHMETIC_FRAME
        && size.width() * size.height() > MAX_PIXELS_PER_BYTE * jpeg.limit()) {
      throw new BadFileException(file, ImageDecoding.CUT_OFF);
    }
    return size;
  }

  /** Whether the JDK gives OpenCV's pixels for it, whichever libjpeg that JDK was built with. */
  static boolean decodesAlike(ByteBuffer jpeg) {
    int at = frameHeader(jpeg);
    if (at < 0 || jpeg.get(at + 9) != 3 || at + 19 > jpeg.limit()) {
      return at >= 0 && jpeg.get(at + 9) == 1;
    }
    // Each component has a number, its sampling and its table.
    int luma = jpeg.get(at + 11);
    if (jpeg.get(at + 14) != ONE_SAMPLE || jpeg.get(at + 17) != ONE_SAMPLE) {
      return false;
    }
    if (luma == ONE_SAMPLE) {
      // Unless they are numbered from 1, the JDK takes them for RGB, and libjpeg for YCbCr.
      return IntStream.range(0, 3).allMatch(i -> jpeg.get(at + 10 + 3 * i) == i + 1);
    }
    // The old libjpeg in most JDKs does not interpolate chroma that is halved in height alone.
    return LUMA_OF_422_AND_420.contains(luma);
  }

  /** Phones put more after it, such as a video or a depth map. */
  static int endOfImage(ByteBuffer jpeg) {
    int at = 2;
    while (at + 2 <= jpeg.limit() && marker(jpeg, at) != END_OF_IMAGE) {
      at = at + 4 <= jpeg.limit() ? next(jpeg, at) : at + 1;
    }
    return Math.min(at, jpeg.limit() - 2);
  }

  static boolean hasEnd(ByteBuffer jpeg) {
    return marker(jpeg, endOfImage(jpeg)) == END_OF_IMAGE;
  }

  /** The contents of the EXIF segment; empty if there is none. */
  static byte[] exif(byte[] jpeg) {
    ByteBuffer bytes = ByteBuffer.wrap(jpeg);
    return headers(bytes)
        .filter(at -> Arrays.equals(jpeg, at + 4, at + 10, EXIF, 0, EXIF.length))
        .mapToObj(
            at ->
                Arrays.copyOfRange(
                    jpeg, at + 10, Math.max(at + 10, Math.min(next(bytes, at), jpeg.length))))
        .findFirst()
        .orElse(new byte[0]);
  }

  /** The JDK would convert the colours by a profile, and give up on a damaged one. */
  static byte[] withoutProfile(byte[] jpeg) {
    ByteBuffer bytes = ByteBuffer.wrap(jpeg);
    int[] parts = headers(bytes).filter(at -> marker(bytes, at) == PROFILE).toArray();
    byte[] plain = parts.length == 0 ? jpeg : jpeg.clone();
    for (int at : parts) {
      plain[at + 1] = (byte) COMMENT;
    }
    return plain;
  }

  /** Negative if there is none. */
  private static int frameHeader(ByteBuffer jpeg) {
    return segments(jpeg).filter(at -> startsFrame(marker(jpeg, at))).findFirst().orElse(-1);
  }

  /** Where the segments before the first pixels begin. */
  private static IntStream headers(ByteBuffer jpeg) {
    return segments(jpeg).takeWhile(at -> marker(jpeg, at) != START_OF_SCAN);
  }

  /** Like libjpeg, it passes over stray bytes between them. */
  private static IntStream segments(ByteBuffer jpeg) {
    return IntStream.iterate(2, at -> at + 10 <= jpeg.limit(), at -> next(jpeg, at))
        .filter(at -> hasLength(marker(jpeg, at)));
  }

  private static int next(ByteBuffer jpeg, int at) {
    return at + (hasLength(marker(jpeg, at)) ? 2 + jpeg.getChar(at + 2) : 1);
  }

  /** Zero where there is none. */
  private static int marker(ByteBuffer jpeg, int at) {
    return jpeg.get(at) == (byte) 0xff ? Byte.toUnsignedInt(jpeg.get(at + 1)) : 0;
  }

  private static boolean hasLength(int marker) {
    return marker > 1 && marker != 0xff && (marker < 0xd0 || marker > END_OF_IMAGE);
  }

  private static boolean startsFrame(int marker) {
    return marker >= 0xc0 && marker <= 0xcf && !TABLE_MARKERS.contains(marker);
  }
}
