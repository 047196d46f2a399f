package org.oclvision.opencv;

import java.io.IOException;
import java.nio.file.Path;
import org.oclvision.BadFileException;
import org.oclvision.HostImage;
import org.oclvision.PixelFormat;
import org.oclvision.PixelImage;
import org.oclvision.internal.MappedFiles;
import org.oclvision.internal.UserFiles;

/**
 * Reads and writes image files with OpenCV's codecs, and the JDK's for most JPEGs that it reads.
 * Thread-safe.
 *
 * <p>It reads JPEG, PNG, TIFF, WebP, BMP, GIF, Netpbm and Radiance files of up to 1 GiB and 2^30
 * pixels, whatever their names. Of an animation or a file of several pages it reads the first
 * picture. Colour profiles are ignored. Every failure is a {@link BadFileException} that names the
 * cause.
 */
public final class ImageFiles {
  private static final int MAX_FILE_BYTES = 1 << 30;

  private ImageFiles() {}

  /**
   * Reads an image with its own depth, as grey, BGR or BGRA, turned as its EXIF orientation says.
   *
   * @throws BadFileException also for samples that are not unsigned 8-bit, unsigned 16-bit or float
   */
  public static HostImage read(Path file) {
    return decode(file, /* eightBits= */ false);
  }

  /**
   * Reads an image of any depth as 8-bit grey or BGR, which is what detectors take. Alpha is
   * dropped. Unsigned 16-bit samples are scaled by the bits that the image uses, so that 12-bit
   * data does not come out black. Signed and float samples are stretched from their least to their
   * greatest value.
   */
  public static HostImage read8Bit(Path file) {
    return decode(file, /* eightBits= */ true);
  }

  /**
   * Writes the format that the file's extension names: png, tif, jpg, webp, bmp, pgm, ppm or pfm.
   * Only JPEG is lossy. A failure leaves an existing file as it was.
   *
   * @throws BadFileException also if that format cannot hold the image's depth, colour or alpha
   */
  public static void write(Path file, PixelImage image) {
    byte[] bytes = ImageEncoding.of(file, image.format()).encode(file, image);
    try {
      UserFiles.writeAtomically(file, out -> out.write(bytes));
    } catch (IOException e) {
      throw new BadFileException(file, e);
    }
  }

  /** Throws what {@link #write} would for the file's extension, before any work is spent. */
  public static void requireWritable(Path file, PixelFormat format) {
    ImageEncoding.of(file, format);
  }

  private static HostImage decode(Path file, boolean eightBits) {
    return MappedFiles.read(
        file,
        () ->
            ImageDecoding.decode(
                file, UserFiles.view(file, MAX_FILE_BYTES), eightBits, Long.MAX_VALUE));
  }
}
