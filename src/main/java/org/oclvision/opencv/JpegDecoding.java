package org.oclvision.opencv;

import java.awt.Rectangle;
import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.DataBuffer;
import java.awt.image.DataBufferByte;
import java.awt.image.Raster;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import javax.imageio.ImageReadParam;
import javax.imageio.ImageReader;
import javax.imageio.ImageTypeSpecifier;
import javax.imageio.spi.IIORegistry;
import javax.imageio.spi.ImageReaderSpi;
import javax.imageio.spi.ServiceRegistry;
import javax.imageio.stream.MemoryCacheImageInputStream;
import org.oclvision.BadFileException;
import org.oclvision.HostImage;
import org.oclvision.PixelFormat;

/** Decodes with the JDK's libjpeg, which reports the damage that OpenCV's prints and fills in. */
final class JpegDecoding {
  private static final Pattern LEFT_OVER_DATA =
      Pattern.compile("(\\d+) extraneous bytes before marker 0xd[0-9]");
  // Many webcams leave a few bytes after the last block. More mean that the decoder lost its way.
  private static final int MAX_STRAY_BYTES = 16;
  // Past this, a file must prove whole before it gets the memory that its header asks for.
  private static final long MAX_TRUSTED_PIXELS = 1 << 25;

  private interface Reading<T> {
    T from(ImageReader reader) throws IOException;
  }

  private JpegDecoding() {}

  /**
   * Grey or BGR, as it is stored. Empty for a kind that is left to OpenCV, such as CMYK.
   *
   * @throws BadFileException if pixels are missing or wrong
   */
  static Optional<HostImage> decode(Path file, byte[] jpeg) {
    DeclaredSize size = JpegSegments.declaredSize(file, ByteBuffer.wrap(jpeg));
    boolean plain = JpegSegments.decodesAlike(ByteBuffer.wrap(jpeg));
    if (plain && size.pixels() > MAX_TRUSTED_PIXELS) {
      check(file, jpeg);
    }
    Optional<HostImage> image =
        plain
            ? read(file, jpeg, reader -> pixels(reader, size.pixelBytes() == 1))
            : Optional.empty();
    if (image.isEmpty()) {
      check(file, jpeg);
    }
    return image;
  }

  private static HostImage pixels(ImageReader reader, boolean grey) throws IOException {
    int width = reader.getWidth(0);
    int height = reader.getHeight(0);
    ImageReadParam how = reader.getDefaultReadParam();
    BufferedImage rows;
    if (grey) {
      rows = new BufferedImage(width, height, BufferedImage.TYPE_BYTE_GRAY);
    } else {
      // The decoder's native code exchanges the bands. Into TYPE_3BYTE_BGR it takes twice as long.
      how.setSourceBands(new int[] {2, 1, 0});
      ColorSpace colours = ColorSpace.getInstance(ColorSpace.CS_sRGB);
      rows =
          ImageTypeSpecifier.createInterleaved(
                  colours, new int[] {0, 1, 2}, DataBuffer.TYPE_BYTE, false, false)
              .createBufferedImage(width, height);
    }
    how.setDestination(rows);
    reader.read(0, how);
    byte[] bytes = ((DataBufferByte) rows.getRaster().getDataBuffer()).getData();
    return HostImage.of(bytes, width, height, grey ? PixelFormat.GRAY8 : PixelFormat.BGR8);
  }

  /** The last pixel takes all the data to reach, and no memory to keep. */
  private static void check(Path file, byte[] jpeg) {
    Reading<Raster> lastPixel =
        reader -> {
          ImageReadParam how = reader.getDefaultReadParam();
          how.setSourceRegion(new Rectangle(0, reader.getHeight(0) - 1, 1, 1));
          return reader.readRaster(0, how);
        };
    // Of a kind that the JDK does not know, the end is all that can be checked.
    if (read(file, jpeg, lastPixel).isEmpty() && !JpegSegments.hasEnd(ByteBuffer.wrap(jpeg))) {
      throw new BadFileException(file, ImageDecoding.CUT_OFF);
    }
  }

  /** Empty where the JDK gives up. OpenCV knows more kinds, so it has the last word. */
  private static <T> Optional<T> read(Path file, byte[] jpeg, Reading<T> reading) {
    List<String> warnings = new ArrayList<>();
    ImageReader reader = readerOfTheJdk();
    var bytes = new ByteArrayInputStream(JpegSegments.withoutProfile(jpeg));
    reader.setInput(new MemoryCacheImageInputStream(bytes), true, true);
    reader.addIIOReadWarningListener((source, warning) -> warnings.add(warning));
    Optional<T> result;
    try {
      result = Optional.of(reading.from(reader));
    } catch (IOException | IllegalArgumentException e) {
      result = Optional.empty();
    } finally {
      reader.dispose();
    }
    refuseDamage(file, jpeg, warnings);
    return result;
  }

  /** A plug-in on the class path comes first, and has its own idea of colours and of damage. */
  private static ImageReader readerOfTheJdk() {
    ServiceRegistry.Filter isOwn =
        provider ->
            provider.getClass().getModule().equals(ImageIO.class.getModule())
                && List.of(((ImageReaderSpi) provider).getFormatNames()).contains("jpeg");
    try {
      return IIORegistry.getDefaultInstance()
          .getServiceProviders(ImageReaderSpi.class, isOwn, false)
          .next()
          .createReaderInstance();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void refuseDamage(Path file, byte[] jpeg, List<String> warnings) {
    if (warnings.stream().anyMatch(w -> w.contains("Truncated") || w.contains("Premature end"))) {
      throw new BadFileException(file, ImageDecoding.CUT_OFF);
    }
    for (String warning : warnings) {
      if (meansWrongPixels(warning, jpeg)) {
        throw new BadFileException(file, "the file is damaged (" + warning + ")");
      }
    }
  }

  private static boolean meansWrongPixels(String warning, byte[] jpeg) {
    Matcher leftOver = LEFT_OVER_DATA.matcher(warning);
    if (!leftOver.find()) {
      return warning.startsWith("Corrupt") && !warning.contains("extraneous");
    }
    int count = Integer.parseInt(leftOver.group(1));
    int end = JpegSegments.endOfImage(ByteBuffer.wrap(jpeg));
    boolean padding = IntStream.range(Math.max(end - count, 0), end).allMatch(i -> jpeg[i] == 0);
    return count > MAX_STRAY_BYTES && !padding;
  }
}
