package org.oclvision.opencv;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import org.oclvision.HostImage;
import org.oclvision.PixelImage;

/**
 * {@link ImageFiles} for files that are in memory, with the same pixels and the same errors.
 * Thread-safe.
 */
public final class ImageBytes {
  private static final Path NAME = Path.of("image");

  private ImageBytes() {}

  /**
   * As {@link ImageFiles#read}.
   *
   * @param maxPixels a larger image is refused by its header
   */
  public static HostImage decode(byte[] file, long maxPixels) {
    return ImageDecoding.decode(NAME, ByteBuffer.wrap(file), /* eightBits= */ false, maxPixels);
  }

  /** As {@link ImageFiles#read8Bit}, with the limit of {@link #decode}. */
  public static HostImage decode8Bit(byte[] file, long maxPixels) {
    return ImageDecoding.decode(NAME, ByteBuffer.wrap(file), /* eightBits= */ true, maxPixels);
  }

  /** What {@link ImageFiles#write} puts into a file with this extension, such as {@code png}. */
  public static byte[] encode(PixelImage image, String extension) {
    return ImageEncoding.of(Path.of(NAME + "." + extension), image.format()).encode(NAME, image);
  }

  /** Those that {@link #encode} takes. */
  public static List<String> extensions() {
    return ImageEncoding.allExtensions();
  }
}
