package org.oclvision.opencv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.awt.Rectangle;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import javax.imageio.ImageReadParam;
import javax.imageio.ImageReader;
import javax.imageio.stream.MemoryCacheImageInputStream;
import org.bytedeco.opencv.opencv_core.Mat;
import org.oclvision.BadFileException;
import org.oclvision.HostImage;

/** Finds a JPEG's flaws with the JDK's libjpeg, which reports the warnings that OpenCV's prints. */
final class JpegCheck {
  private static final Pattern LEFT_OVER_DATA =
      Pattern.compile("(\\d+) extraneous bytes before marker 0xd[0-9]");
  // Many webcams leave a few bytes after the last block. More mean that the decoder lost its way.
  private static final int MAX_STRAY_BYTES = 16;
  // Huffman's code takes a bit or more for each block of 8x8, which sampling may stretch fourfold.
  private static final long MAX_PIXELS_PER_BYTE = 8 * 64 * 4;
  private static final int FIRST_ARITHMETIC_FRAME = 0xc9;
  private static final int END_OF_IMAGE = 0xd9;
  private static final int START_OF_SCAN = 0xda;
  private static final int PROFILE = 0xe2;
  private static final int COMMENT = 0xfe;
  // Among the markers that start a frame, but do not.
  private static final Set<Integer> TABLE_MARKERS = Set.of(0xc4, 0xc8, 0xcc);
  private static final byte[] EXIF = "Exif\0\0".getBytes(ISO_8859_1);

  private JpegCheck() {}

  /** From the frame header. */
  static DeclaredSize declaredSize(Path file, ByteBuffer jpeg) {
    int at = segments(jpeg).filter(it -> startsFrame(marker(jpeg, it))).findFirst().orElse(-1);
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

  /** Throws if pixels are missing or wrong. */
  static boolean hasHarmlessFlaws(Path file, byte[] jpeg) {
    List<String> warnings = new ArrayList<>();
    // Asked for grey, libjpeg still checks the colours' codes, but makes no pixels of them. Some
    // kinds have no grey. OpenCV knows more kinds than the JDK, so it has the last word.
    boolean decoded = decodes(jpeg, true, warnings) || decodes(jpeg, false, warnings);
    if (warnings.stream().anyMatch(w -> w.contains("Truncated") || w.contains("Premature end"))) {
      throw new BadFileException(file, ImageDecoding.CUT_OFF);
    }
    for (String warning : warnings) {
      if (meansWrongPixels(warning, jpeg)) {
        throw new BadFileException(file, "the file is damaged (" + warning + ")");
      }
    }
    return decoded && !warnings.isEmpty();
  }

  private static boolean decodes(byte[] jpeg, boolean asGrey, List<String> warnings) {
    ImageReader reader = readerOf(jpeg);
    reader.addIIOReadWarningListener((source, warning) -> warnings.add(warning));
    try {
      // The last row takes all the data to reach, and no memory to keep.
      ImageReadParam lastPixel = reader.getDefaultReadParam();
      lastPixel.setSourceRegion(new Rectangle(0, reader.getHeight(0) - 1, 1, 1));
      if (asGrey) {
        lastPixel.setDestination(new BufferedImage(1, 1, BufferedImage.TYPE_BYTE_GRAY));
        reader.read(0, lastPixel);
      } else {
        reader.readRaster(0, lastPixel);
      }
      return true;
    } catch (IOException | IllegalArgumentException e) {
      return false;
    } finally {
      reader.dispose();
    }
  }

  private static boolean meansWrongPixels(String warning, byte[] jpeg) {
    Matcher leftOver = LEFT_OVER_DATA.matcher(warning);
    if (!leftOver.find()) {
      return warning.startsWith("Corrupt") && !warning.contains("extraneous");
    }
    int count = Integer.parseInt(leftOver.group(1));
    int end = endOfImage(ByteBuffer.wrap(jpeg));
    boolean padding = IntStream.range(Math.max(end - count, 0), end).allMatch(i -> jpeg[i] == 0);
    return count > MAX_STRAY_BYTES && !padding;
  }

  /** Phones put more after it, such as a video or a depth map. */
  private static int endOfImage(ByteBuffer jpeg) {
    int at = 2;
    while (at + 2 <= jpeg.limit() && marker(jpeg, at) != END_OF_IMAGE) {
      at = at + 4 <= jpeg.limit() ? next(jpeg, at) : at + 1;
    }
    return Math.min(at, jpeg.limit() - 2);
  }

  /** For a file with harmless flaws, which OpenCV would print. */
  static Mat decodeQuietly(Path file, byte[] jpeg) {
    ImageReader reader = readerOf(jpeg);
    try {
      return Mats.copyOf(HostImage.of(reader.read(0)));
    } catch (IOException e) {
      throw new BadFileException(file, e);
    } finally {
      reader.dispose();
    }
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
  private static byte[] withoutProfile(byte[] jpeg) {
    ByteBuffer bytes = ByteBuffer.wrap(jpeg);
    int[] parts = headers(bytes).filter(at -> marker(bytes, at) == PROFILE).toArray();
    byte[] plain = parts.length == 0 ? jpeg : jpeg.clone();
    for (int at : parts) {
      plain[at + 1] = (byte) COMMENT;
    }
    return plain;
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

  private static ImageReader readerOf(byte[] jpeg) {
    ImageReader reader = ImageIO.getImageReadersByFormatName("jpeg").next();
    var bytes = new ByteArrayInputStream(withoutProfile(jpeg));
    reader.setInput(new MemoryCacheImageInputStream(bytes), true, true);
    return reader;
  }
}
