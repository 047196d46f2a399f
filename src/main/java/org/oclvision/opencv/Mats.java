package org.oclvision.opencv;

import static org.bytedeco.opencv.global.opencv_core.CV_16U;
import static org.bytedeco.opencv.global.opencv_core.CV_32F;
import static org.bytedeco.opencv.global.opencv_core.CV_8U;
import static org.bytedeco.opencv.global.opencv_core.CV_MAKETYPE;

import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.IntSupplier;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.IntPointer;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.opencv.global.opencv_core;
import org.bytedeco.opencv.opencv_core.Mat;
import org.oclvision.ChannelOrder;
import org.oclvision.HostImage;
import org.oclvision.PixelFormat;
import org.oclvision.PixelImage;
import org.oclvision.SampleType;
import org.oclvision.internal.ForeignMemory;
import org.oclvision.internal.HostPixels;
import org.oclvision.internal.Internals;
import org.oclvision.internal.Pixels;
import org.oclvision.internal.Uninterrupted;

/** Moves between OpenCV's {@code Mat} and our images. */
public final class Mats {
  static {
    Uninterrupted.load(opencv_core.class);
  }

  private static final Map<Integer, String> DEPTH_NAMES =
      Map.of(
          opencv_core.CV_8S, "signed 8-bit",
          opencv_core.CV_16S, "signed 16-bit",
          opencv_core.CV_32S, "32-bit integer",
          opencv_core.CV_64F, "double",
          opencv_core.CV_16F, "half-float");

  private Mats() {}

  /**
   * Views a matrix or sub-matrix as grey, grey and alpha, BGR or BGRA, without copying.
   *
   * <p>The view holds a reference to the data, so it stays valid when the matrix is closed or
   * reallocated. A matrix made over someone else's memory has no such count: keep that memory alive
   * yourself.
   */
  public static HostImage view(Mat mat) {
    requireImage(mat);
    return viewAs(mat, formatOf(mat));
  }

  /** Like {@link #view(Mat)}, for channels in another order than OpenCV's. */
  public static HostImage view(Mat mat, ChannelOrder order) {
    requireImage(mat);
    if (order.count() != mat.channels()) {
      throw new IllegalArgumentException(
          "a Mat of " + mat.channels() + " channels cannot be viewed as " + order);
    }
    return viewAs(mat, new PixelFormat(order, sampleType(mat.depth())));
  }

  /** Copies an image to a new matrix, with colours in OpenCV's order: BGR or BGRA. */
  public static Mat copyOf(PixelImage image) {
    ChannelOrder order = image.format().order();
    Mat stored = allocate(image, order.count());
    try {
      image.copyTo(borrow(stored, image.format()));
    } catch (RuntimeException e) {
      stored.close();
      throw e;
    }
    if (isInOpenCvsOrder(image.format())) {
      return stored;
    }
    Mat reordered = allocate(image, order.alpha() < 0 ? 3 : 4);
    try (stored;
        IntPointer fromTo =
            new IntPointer(order.blue(), 0, order.green(), 1, order.red(), 2, order.alpha(), 3)) {
      opencv_core.mixChannels(stored, 1, reordered, 1, fromTo, reordered.channels());
    }
    return reordered;
  }

  /** Applies a function that only reads a matrix, without a copy of bytes that OpenCV can reach. */
  static <R> R reading(PixelImage image, Function<Mat, R> function) {
    if (!isInOpenCvsOrder(image.format())
        || !(Internals.pixels(image) instanceof HostPixels host)
        || !host.storage().isDirect()
        || image.format().sampleType() != SampleType.UINT8) {
      try (Mat copy = copyOf(image)) {
        return function.apply(copy);
      }
    }
    ByteBuffer pixels = host.lend();
    int type = typeOf(image.format().sampleType(), image.format().channels());
    try (Mat view =
        new Mat(host.height(), host.width(), type, new BytePointer(pixels), host.stride())) {
      return function.apply(view);
    } finally {
      Reference.reachabilityFence(pixels);
    }
  }

  private static boolean isInOpenCvsOrder(PixelFormat format) {
    return format.equals(PixelFormat.of(format.channels(), format.sampleType()));
  }

  private static Mat allocate(PixelImage like, int channels) {
    return new Mat(like.height(), like.width(), typeOf(like.format().sampleType(), channels));
  }

  static PixelFormat formatOf(Mat mat) {
    return PixelFormat.of(mat.channels(), sampleType(mat.depth()));
  }

  static int typeOf(SampleType sampleType, int channels) {
    int depth =
        switch (sampleType) {
          case UINT8 -> CV_8U;
          case UINT16 -> CV_16U;
          case FLOAT32 -> CV_32F;
        };
    return CV_MAKETYPE(depth, channels);
  }

  private static HostImage viewAs(Mat mat, PixelFormat format) {
    int bytes = span(mat, format);
    Mat reference = new Mat(mat);
    // Keeps the caller's PointerScope from freeing it.
    reference.retainReference();
    return imageOf(
        ForeignMemory.lend(mat.data().address(), bytes, reference::deallocate), mat, format);
  }

  /** For use while the matrix is known to be open. */
  static HostImage borrow(Mat mat, PixelFormat format) {
    return imageOf(ForeignMemory.borrow(mat.data().address(), span(mat, format)), mat, format);
  }

  private static HostImage imageOf(ByteBuffer data, Mat mat, PixelFormat format) {
    return HostImage.of(data, mat.cols(), mat.rows(), format, (int) mat.step());
  }

  private static int span(Mat mat, PixelFormat format) {
    return Pixels.checkedSpan(mat.cols(), mat.rows(), mat.step(), format.bytesPerPixel());
  }

  private static void requireImage(Mat mat) {
    requireImage("Mat", mat, mat::empty, mat::dims);
  }

  /** Mat and UMat have no common type. */
  static void requireImage(
      String kind, Pointer matrix, BooleanSupplier empty, IntSupplier dimensions) {
    if (matrix.isNull()) {
      throw new IllegalStateException("the " + kind + " is closed");
    }
    if (empty.getAsBoolean()) {
      throw new IllegalArgumentException(
          "the " + kind + " is empty, as imread's is when it cannot read");
    }
    if (dimensions.getAsInt() != 2) {
      throw new IllegalArgumentException(
          "an image has 2 dimensions; the " + kind + " has " + dimensions.getAsInt());
    }
  }

  static SampleType sampleType(int depth) {
    return switch (depth) {
      case CV_8U -> SampleType.UINT8;
      case CV_16U -> SampleType.UINT16;
      case CV_32F -> SampleType.FLOAT32;
      default ->
          throw new IllegalArgumentException(
              DEPTH_NAMES.get(depth)
                  + " samples are not supported; use unsigned 8-bit, unsigned 16-bit or float");
    };
  }
}
