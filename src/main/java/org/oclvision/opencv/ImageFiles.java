package org.oclvision.opencv;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.function.UnaryOperator;
import org.bytedeco.javacpp.PointerScope;
import org.bytedeco.opencv.global.opencv_imgcodecs;
import org.bytedeco.opencv.opencv_core.Mat;
import org.oclvision.BadFileException;
import org.oclvision.HostImage;
import org.oclvision.PixelFormat;
import org.oclvision.PixelImage;
import org.oclvision.internal.Uninterrupted;
import org.oclvision.internal.UserFiles;

/**
 * Reads and writes image files with OpenCV's codecs. Thread-safe.
 *
 * <p>It reads JPEG, PNG, TIFF, WebP, BMP, GIF, Netpbm and Radiance files of up to 1 GiB and 2^30
 * pixels, whatever their names. Of an animation or a file of several pages it reads the first
 * picture. Colour profiles are ignored. Every failure is a {@link BadFileException} that names the
 * cause.
 */
@SuppressWarnings("try") // A PointerScope works by being open.
public final class ImageFiles {
  private static final int MAX_FILE_BYTES = 1 << 30;

  /** Loading takes about a second, for which a refusal need not wait. */
  private static final class Codecs {
    static {
      Uninterrupted.load(opencv_imgcodecs.class);
    }

    static void load() {}
  }

  private ImageFiles() {}

  /**
   * Reads an image with its own depth, as grey, BGR or BGRA, turned as its EXIF orientation says.
   *
   * @throws BadFileException also for samples that are not unsigned 8-bit, unsigned 16-bit or float
   */
  public static HostImage read(Path file) {
    return decode(file, UnaryOperator.identity());
  }

  /**
   * Reads an image of any depth as 8-bit grey or BGR, which is what detectors take. Alpha is
   * dropped. Unsigned 16-bit samples are scaled by the bits that the image uses, so that 12-bit
   * data does not come out black. Signed and float samples are stretched from their least to their
   * greatest value.
   */
  public static HostImage read8Bit(Path file) {
    return decode(file, EightBits::of);
  }

  /**
   * Writes the format that the file's extension names: png, tif, jpg, webp, bmp, pgm, ppm or pfm.
   * Only JPEG is lossy. A failure leaves an existing file as it was.
   *
   * @throws BadFileException also if that format cannot hold the image's depth, colour or alpha
   */
  public static void write(Path file, PixelImage image) {
    Codecs.load();
    ImageEncoding encoding = ImageEncoding.of(file, image.format());
    try (PointerScope scope = new PointerScope()) {
      byte[] bytes = encoding.encode(file, Mats.copyOf(image));
      UserFiles.writeAtomically(file, out -> out.write(bytes));
    } catch (IOException e) {
      throw new BadFileException(file, e);
    }
  }

  /** Throws what {@link #write} would for the file's extension, before any work is spent. */
  public static void requireWritable(Path file, PixelFormat format) {
    Codecs.load();
    ImageEncoding.of(file, format);
  }

  private static HostImage decode(Path file, UnaryOperator<Mat> conversion) {
    ByteBuffer contents = UserFiles.view(file, MAX_FILE_BYTES);
    ImageDecoding.Signature format = ImageDecoding.checkHeader(file, contents);
    Codecs.load();
    try (PointerScope scope = new PointerScope()) {
      return toHeap(file, conversion.apply(ImageDecoding.decode(file, format, contents)));
    }
  }

  /** On the heap, the collector sees how large the images of a long loop are. */
  static HostImage toHeap(Path file, Mat image) {
    // A header without a reference count, so that the view does not keep the pixels alive.
    Mat borrowed = new Mat(image.rows(), image.cols(), image.type(), image.data(), image.step());
    try {
      return Mats.view(borrowed).copy();
    } catch (IllegalArgumentException e) {
      throw new BadFileException(file, String.valueOf(e.getMessage()), e);
    }
  }
}
