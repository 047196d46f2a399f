package org.oclvision.opencv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.awt.Rectangle;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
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
  private static final byte[] EXIF = "Exif\0\0".getBytes(ISO_8859_1);

  private JpegCheck() {}

  /** Throws if pixels are missing or wrong. */
  static boolean hasHarmlessFlaws(Path file, byte[] jpeg) {
    List<String> warnings = new ArrayList<>();
    ImageReader reader = readerOf(jpeg);
    reader.addIIOReadWarningListener((source, warning) -> warnings.add(warning));
    boolean decoded = true;
    try {
      if ((long) reader.getWidth(0) * reader.getHeight(0) > 1 << 30) {
        throw new BadFileException(file, ImageDecoding.TOO_LARGE);
      }
      // The last row takes all the data to reach, and no memory to keep.
      ImageReadParam lastPixel = reader.getDefaultReadParam();
      lastPixel.setSourceRegion(new Rectangle(0, reader.getHeight(0) - 1, 1, 1));
      reader.readRaster(0, lastPixel);
    } catch (IOException | IllegalArgumentException e) {
      // OpenCV knows more kinds of JPEG than the JDK, so it has the last word.
      decoded = false;
    } finally {
      reader.dispose();
    }
    // These are the JDK's own, about what OpenCV does not read.
    warnings.removeIf(warning -> warning.contains("color profile"));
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

  private static boolean meansWrongPixels(String warning, byte[] jpeg) {
    Matcher leftOver = LEFT_OVER_DATA.matcher(warning);
    if (!leftOver.find()) {
      return warning.startsWith("Corrupt") && !warning.contains("extraneous");
    }
    int count = Integer.parseInt(leftOver.group(1));
    int end = jpeg.length - 2;
    boolean padding = IntStream.range(Math.max(end - count, 0), end).allMatch(i -> jpeg[i] == 0);
    return count > MAX_STRAY_BYTES && !padding;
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

  /** The contents of the EXIF segment, which comes among the first; empty if there is none. */
  static byte[] exif(byte[] jpeg) {
    ByteBuffer bytes = ByteBuffer.wrap(jpeg);
    for (int at = 2; at + 10 <= jpeg.length && jpeg[at] == (byte) 0xff; ) {
      int end = Math.min(at + 2 + bytes.getChar(at + 2), jpeg.length);
      if (end > at + 10 && Arrays.equals(jpeg, at + 4, at + 10, EXIF, 0, EXIF.length)) {
        return Arrays.copyOfRange(jpeg, at + 10, end);
      }
      at = end;
    }
    return new byte[0];
  }

  private static ImageReader readerOf(byte[] jpeg) {
    ImageReader reader = ImageIO.getImageReadersByFormatName("jpeg").next();
    reader.setInput(new MemoryCacheImageInputStream(new ByteArrayInputStream(jpeg)), true, true);
    return reader;
  }
}
