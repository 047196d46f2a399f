package org.oclvision.opencv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.bytedeco.opencv.global.opencv_core.flip;
import static org.bytedeco.opencv.global.opencv_core.transpose;
import static org.bytedeco.opencv.global.opencv_imgcodecs.IMAGE_METADATA_EXIF;
import static org.bytedeco.opencv.global.opencv_imgcodecs.IMREAD_UNCHANGED;
import static org.bytedeco.opencv.global.opencv_imgcodecs.imdecodeWithMetadata;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Pattern;
import org.bytedeco.javacpp.IntPointer;
import org.bytedeco.javacpp.PointerScope;
import org.bytedeco.opencv.opencv_core.Mat;
import org.bytedeco.opencv.opencv_core.MatVector;
import org.oclvision.BadFileException;
import org.oclvision.HostImage;

/**
 * Turns a file's bytes into an upright image on the heap.
 *
 * <p>OpenCV's codecs print their complaints, return no reason, and fill in what a damaged file
 * lacks. So the common formats are checked first, and cleared of what only causes warnings.
 */
final class ImageDecoding {
  static final String CUT_OFF = "the file is cut off";
  static final String TOO_LARGE = "the image is past the limit of 2^30 pixels and 2^20 a side";

  enum Signature {
    JPEG("\\xff\\xd8\\xff", true),
    PNG("\\x89PNG\\r\\n\\x1a\\n", true),
    TIFF("II[*+]\\x00|MM\\x00[*+]", true),
    WEBP("RIFF....WEBP", true),
    BMP("BM....\\x00\\x00", true),
    GIF("GIF8[79]a", true),
    NETPBM("P[1-7Ff]\\s", true),
    RADIANCE("#\\?(RADIANCE|RGBE)", true),
    AVIF("....ftypavi[fs]", false),
    HEIC("....ftyp(hei|hev|mif|msf)", false),
    JPEG_2000("....jP  |\\xff\\x4f\\xff\\x51", false),
    JPEG_XL("\\xff\\x0a|....JXL ", false),
    EXR("v/1\\x01", false);

    private final Pattern start;
    private final boolean readable;

    Signature(String start, boolean readable) {
      this.start = Pattern.compile(start, Pattern.DOTALL);
      this.readable = readable;
    }
  }

  private ImageDecoding() {}

  /**
   * @param eightBits whether to bring the image to 8-bit grey or BGR
   * @param maxPixels a limit below OpenCV's own, if the caller has one
   */
  @SuppressWarnings("try") // A PointerScope works by being open.
  static HostImage decode(Path file, ByteBuffer contents, boolean eightBits, long maxPixels) {
    requireWithin(file, declaredPixels(file, contents), maxPixels);
    Signature format = identify(file, contents);
    byte[] bytes = arrayOf(contents);
    Optional<HostImage> jpeg =
        format == Signature.JPEG ? JpegDecoding.decode(file, bytes) : Optional.empty();
    if (jpeg.isPresent()) {
      int orientation = TiffTags.orientation(JpegSegments.exif(bytes));
      if (orientation == 1) {
        return jpeg.get();
      }
      try (PointerScope scope = Codecs.scope()) {
        return toHeap(file, upright(Mats.copyOf(jpeg.get()), orientation));
      }
    }
    try (PointerScope scope = Codecs.scope()) {
      Mat image = decodeWithOpenCv(file, format, bytes);
      requireWithin(file, image.total(), maxPixels);
      return toHeap(file, eightBits ? EightBits.of(image) : image);
    }
  }

  private static Mat decodeWithOpenCv(Path file, Signature format, byte[] bytes) {
    byte[] checked =
        switch (format) {
          case PNG -> PngChunks.essential(file, bytes);
          case TIFF -> TiffTags.forReading(file, bytes);
          default -> bytes;
        };
    IntPointer kinds = new IntPointer();
    MatVector metadata = new MatVector();
    Mat image;
    try {
      image = imdecodeWithMetadata(new Mat(checked), kinds, metadata, IMREAD_UNCHANGED);
    } catch (RuntimeException e) {
      String reason = String.valueOf(e.getMessage()).strip();
      throw new BadFileException(file, reason.contains("CV_IO_MAX") ? TOO_LARGE : reason, e);
    }
    if (image.empty()) {
      throw new BadFileException(
          file, "the " + format + " data is cut off, damaged or of an unsupported kind");
    }
    // The TIFF codec turns its images itself.
    return format == Signature.TIFF
        ? image
        : upright(image, TiffTags.orientation(exif(kinds, metadata)));
  }

  /** Zero where a header is too odd to tell, in which case OpenCV checks its limits itself. */
  static long declaredPixels(Path file, ByteBuffer contents) {
    DeclaredSize size = declaredSize(file, identify(file, contents), contents);
    size.requireWithinLimits(file);
    return size.pixels();
  }

  private static void requireWithin(Path file, long pixels, long maxPixels) {
    if (pixels > maxPixels) {
      throw new BadFileException(
          file, "the image has " + pixels + " pixels, past the limit of " + maxPixels);
    }
  }

  /** On the heap, the collector sees how large the images of a long loop are. */
  private static HostImage toHeap(Path file, Mat image) {
    try {
      return Mats.borrow(image, Mats.formatOf(image)).copy();
    } catch (IllegalArgumentException e) {
      throw new BadFileException(file, String.valueOf(e.getMessage()), e);
    }
  }

  private static DeclaredSize declaredSize(Path file, Signature format, ByteBuffer contents) {
    return switch (format) {
      case JPEG -> JpegSegments.declaredSize(file, contents);
      case PNG -> PngChunks.declaredSize(contents);
      case TIFF -> TiffTags.declaredSize(contents);
      case GIF -> DeclaredSize.ofGif(contents);
      case BMP -> DeclaredSize.ofBmp(contents);
      case WEBP -> DeclaredSize.ofWebp(contents);
      case NETPBM -> DeclaredSize.ofNetpbm(contents);
      case RADIANCE -> DeclaredSize.ofRadiance(contents);
      default -> DeclaredSize.UNKNOWN;
    };
  }

  @SuppressWarnings("ByteBufferBackingArray") // UserFiles.view wraps whole arrays.
  private static byte[] arrayOf(ByteBuffer contents) {
    if (contents.hasArray()) {
      return contents.array();
    }
    byte[] bytes = new byte[contents.limit()];
    contents.get(0, bytes);
    return bytes;
  }

  static Signature identify(Path file, ByteBuffer contents) {
    if (contents.limit() == 0) {
      throw new BadFileException(file, "the file is empty");
    }
    String start = ISO_8859_1.decode(contents.slice(0, Math.min(contents.limit(), 16))).toString();
    Signature format =
        Arrays.stream(Signature.values())
            .filter(signature -> signature.start.matcher(start).lookingAt())
            .findFirst()
            .orElseThrow(() -> new BadFileException(file, "it is not an image in a known format"));
    if (!format.readable) {
      throw new BadFileException(
          file,
          format.name().replace('_', ' ') + " images cannot be read; convert it to PNG or TIFF");
    }
    return format;
  }

  private static byte[] exif(IntPointer kinds, MatVector metadata) {
    for (int i = 0; i < metadata.size(); i++) {
      if (kinds.get(i) == IMAGE_METADATA_EXIF) {
        byte[] exif = new byte[(int) metadata.get(i).total()];
        metadata.get(i).data().get(exif);
        return exif;
      }
    }
    return new byte[0];
  }

  private static Mat upright(Mat stored, int orientation) {
    Mat image = stored;
    // Orientations 5 to 8 are 1 to 4 with rows and columns exchanged.
    if (orientation > 4) {
      image = new Mat();
      transpose(stored, image);
    }
    switch (orientation) {
      case 2, 6 -> flip(image, image, 1);
      case 3, 7 -> flip(image, image, -1);
      case 4, 8 -> flip(image, image, 0);
      default -> {}
    }
    return image;
  }
}
