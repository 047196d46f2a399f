package org.oclvision.opencv;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import org.bytedeco.javacpp.PointerScope;
import org.bytedeco.opencv.global.opencv_imgcodecs;
import org.bytedeco.opencv.opencv_core.Mat;
import org.oclvision.BadFileException;
import org.oclvision.HostImage;
import org.oclvision.PixelImage;
import org.oclvision.internal.Uninterrupted;

/**
 * {@link ImageFiles} for files that are in memory, with the same pixels and the same errors.
 * Thread-safe.
 */
@SuppressWarnings("try") // A PointerScope works by being open.
public final class ImageBytes {
  private static final Path NAME = Path.of("image");

  /** Apart, so that {@link #extensions} needs no native code. */
  private static final class Codecs {
    static {
      Uninterrupted.load(opencv_imgcodecs.class);
    }

    static PointerScope scope() {
      return new PointerScope();
    }
  }

  private ImageBytes() {}

  /**
   * As {@link ImageFiles#read}.
   *
   * @param maxPixels a larger image is refused by its header
   */
  public static HostImage decode(byte[] file, long maxPixels) {
    try (PointerScope scope = Codecs.scope()) {
      return ImageFiles.toHeap(NAME, decodeWithin(file, maxPixels));
    }
  }

  /** As {@link ImageFiles#read8Bit}, with the limit of {@link #decode}. */
  public static HostImage decode8Bit(byte[] file, long maxPixels) {
    try (PointerScope scope = Codecs.scope()) {
      return ImageFiles.toHeap(NAME, EightBits.of(decodeWithin(file, maxPixels)));
    }
  }

  /** What {@link ImageFiles#write} puts into a file with this extension, such as {@code png}. */
  public static byte[] encode(PixelImage image, String extension) {
    ImageEncoding encoding = ImageEncoding.of(Path.of(NAME + "." + extension), image.format());
    try (PointerScope scope = Codecs.scope()) {
      return encoding.encode(NAME, Mats.copyOf(image));
    }
  }

  /** Those that {@link #encode} takes. */
  public static List<String> extensions() {
    return ImageEncoding.allExtensions();
  }

  private static Mat decodeWithin(byte[] file, long maxPixels) {
    ByteBuffer contents = ByteBuffer.wrap(file);
    requireWithin(ImageDecoding.declaredPixels(NAME, contents), maxPixels);
    Mat image = ImageDecoding.decode(NAME, ImageDecoding.checkHeader(NAME, contents), contents);
    requireWithin(image.total(), maxPixels);
    return image;
  }

  private static void requireWithin(long pixels, long maxPixels) {
    if (pixels > maxPixels) {
      throw new BadFileException(
          NAME, "the image has " + pixels + " pixels, past the limit of " + maxPixels);
    }
  }
}
