package org.oclvision.benchmarks;

import java.awt.image.BufferedImage;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.EnumSet;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.bytedeco.opencv.opencv_core.Mat;
import org.bytedeco.opencv.opencv_core.Rect;
import org.bytedeco.opencv.opencv_core.UMat;
import org.oclvision.HostImage;
import org.oclvision.PixelFormat;
import org.oclvision.PixelImage;
import org.oclvision.opencv.Mats;
import org.oclvision.opencv.UMats;

/** How data reaches one of our operations, and leaves it. */
enum Way {
  ARRAY,
  BYTE_BUFFER,
  MAT,
  SUB_MAT,
  BUFFERED_IMAGE,
  PINNED,
  DEVICE,
  SUB_DEVICE,
  UMAT,
  /** Pinned images, with several frames in flight. */
  ASYNC,
  /** Ordinary memory, through an {@code AcceleratorPool} of this one device. */
  POOL,
  FILE,
  COMMAND;

  /** Odd, so that neither the start nor the rows of a sub-image are aligned. */
  private static final int MARGIN = 13;

  /** Every way for an operation that takes an image. */
  static Way[] ofImages() {
    return EnumSet.range(ARRAY, ASYNC).toArray(Way[]::new);
  }

  boolean isOnDevice() {
    return this == DEVICE || this == SUB_DEVICE || this == UMAT;
  }

  /** Times a call that reads an image. */
  <R> Work<R> reading(Scope scope, HostImage image, Function<PixelImage, R> call) {
    Supplier<PixelImage> source = hold(scope, image);
    return Work.returning(() -> call.apply(source.get()));
  }

  /** Times a call from an image into another that is like {@code blank}. */
  Work<HostImage> writing(
      Scope scope, HostImage image, HostImage blank, BiConsumer<PixelImage, PixelImage> call) {
    Supplier<PixelImage> source = hold(scope, image);
    Supplier<PixelImage> destination = hold(scope, blank);
    return timing(
        scope,
        () -> call.accept(source.get(), destination.get()),
        () -> Scenes.copyOf(destination.get()));
  }

  /** Times a call that waits only if its data is on the host. */
  <R> Work<R> timing(Scope scope, Runnable call, Supplier<R> result) {
    return isOnDevice() ? Work.enqueued(scope, call, result) : Work.of(call, result);
  }

  /** Copies an image to this kind of memory. Wrapping that memory is a part of each call. */
  Supplier<PixelImage> hold(Scope scope, HostImage image) {
    int width = image.width();
    int height = image.height();
    PixelFormat format = image.format();
    Supplier<PixelImage> held =
        switch (this) {
          case ARRAY -> array(width, height, format);
          case BYTE_BUFFER -> {
            ByteBuffer bytes = ByteBuffer.allocateDirect(width * height * format.bytesPerPixel());
            bytes.order(ByteOrder.nativeOrder());
            yield () -> HostImage.of(bytes, width, height, format);
          }
          case MAT -> {
            Mat mat = scope.own(new Mat(height, width, typeOf(image)));
            yield () -> Mats.view(mat, format.order());
          }
          case SUB_MAT -> {
            Mat whole = scope.own(new Mat(height + MARGIN, width + MARGIN, typeOf(image)));
            Mat part = scope.own(new Mat(whole, new Rect(MARGIN, MARGIN, width, height)));
            yield () -> Mats.view(part, format.order());
          }
          case BUFFERED_IMAGE -> {
            BufferedImage buffered = image.toBufferedImage();
            yield () -> HostImage.of(buffered);
          }
          case PINNED -> always(scope.own(scope.gpu().allocatePinned(width, height, format)));
          case DEVICE -> always(scope.own(scope.gpu().allocate(width, height, format)));
          case SUB_DEVICE ->
              always(
                  scope
                      .own(scope.gpu().allocate(width + MARGIN, height + MARGIN, format))
                      .region(MARGIN, MARGIN, width, height));
          case UMAT -> {
            UMats.attach(scope.gpu());
            UMat matrix = scope.own(new UMat(height, width, typeOf(image)));
            yield always(scope.own(UMats.view(scope.gpu(), matrix)));
          }
          case ASYNC, POOL, FILE, COMMAND ->
              throw new IllegalStateException(this + " is no kind of memory");
        };
    image.copyTo(held.get());
    return held;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  private static Supplier<PixelImage> array(int width, int height, PixelFormat format) {
    int length = width * height * format.channels();
    return switch (format.sampleType()) {
      case UINT8 -> {
        byte[] samples = new byte[length];
        yield () -> HostImage.of(samples, width, height, format);
      }
      case UINT16 -> {
        short[] samples = new short[length];
        yield () -> HostImage.of(samples, width, height, format);
      }
      case FLOAT32 -> {
        float[] samples = new float[length];
        yield () -> HostImage.of(samples, width, height, format);
      }
    };
  }

  private static Supplier<PixelImage> always(PixelImage image) {
    return () -> image;
  }

  private static int typeOf(HostImage image) {
    try (Mat pixel = Mats.copyOf(image.region(0, 0, 1, 1))) {
      return pixel.type();
    }
  }
}
