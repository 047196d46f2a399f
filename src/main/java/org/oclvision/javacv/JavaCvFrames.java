package org.oclvision.javacv;

import java.lang.ref.Reference;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.ShortBuffer;
import java.util.Objects;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.javacv.Frame;
import org.oclvision.ChannelOrder;
import org.oclvision.HostImage;
import org.oclvision.PixelFormat;
import org.oclvision.PixelImage;
import org.oclvision.SampleType;
import org.oclvision.YuvImage;
import org.oclvision.internal.ForeignMemory;
import org.oclvision.internal.Pixels;
import org.oclvision.javacv.internal.AvFrames;

/**
 * Moves between JavaCV's {@code Frame} and our images.
 *
 * <p>A view shares the frame's memory, and is valid only as long as the frame is: grabbers and
 * converters overwrite or free it on their next call, and when they are closed. Give an
 * asynchronous call a {@link #copyOf copy}.
 */
@SuppressWarnings("exports")
public final class JavaCvFrames {
  private static final String AV_FRAME = "org.bytedeco.ffmpeg.avutil.AVFrame";

  static {
    // JavaCV's module needs JavaFX and a dozen presets to compile against, so ours cannot name it.
    try {
      Module javaCv = Class.forName("org.bytedeco.javacv.Frame").getModule();
      JavaCvFrames.class.getModule().addReads(javaCv);
    } catch (ClassNotFoundException e) {
      throw new IllegalStateException("add the dependency org.bytedeco:javacv", e);
    }
  }

  private JavaCvFrames() {}

  /**
   * Views a frame without copying. One from FFmpeg has the pixel format that FFmpeg gave it, and in
   * {@code ImageMode.RAW} is usually a {@link YuvImage}. Any other is grey, grey and alpha, or BGR;
   * or BGRA if it came from OpenCV.
   *
   * @throws IllegalArgumentException also for four channels from elsewhere, whose order is unknown
   */
  public static PixelImage view(Frame frame) {
    requireImage(frame);
    String source = frame.opaque == null ? "" : frame.opaque.getClass().getName();
    if (source.equals(AV_FRAME)) {
      // A grabber guesses imageChannels from the stride, which is wrong for narrow or YUV frames.
      return AvFrames.viewOfGrabbed(frame.opaque);
    }
    if (frame.imageChannels == 4 && !source.contains("opencv")) {
      throw new IllegalArgumentException(
          "a Frame does not tell the order of its 4 channels; give view a ChannelOrder");
    }
    return viewAs(frame, PixelFormat.of(frame.imageChannels, sampleType(frame)));
  }

  /** Views a frame whose channels the caller knows, whatever its {@code imageChannels} says. */
  public static HostImage view(Frame frame, ChannelOrder order) {
    requireImage(frame);
    return viewAs(frame, new PixelFormat(order, sampleType(frame)));
  }

  /** Like {@link #view(Frame)}, as a copy on the Java heap. YUV becomes BGR. */
  public static HostImage copyOf(Frame frame) {
    PixelImage view = view(frame);
    return view instanceof YuvImage yuv ? yuv.toBgr() : ((HostImage) view).copy();
  }

  /** Copies a grey or BGR image to a new frame, as JavaCV's recorders and converters take it. */
  public static Frame toFrame(PixelImage image) {
    PixelFormat format = image.format();
    if (format.order() != ChannelOrder.GRAY && format.order() != ChannelOrder.BGR) {
      throw new IllegalArgumentException(
          "a Frame cannot say that it is " + format.order() + "; copy into a view of your own");
    }
    int depth =
        switch (format.sampleType()) {
          case UINT8 -> Frame.DEPTH_UBYTE;
          case UINT16 -> Frame.DEPTH_USHORT;
          case FLOAT32 -> Frame.DEPTH_FLOAT;
        };
    int stride = image.width() * format.channels();
    Frame frame = new Frame(image.width(), image.height(), depth, format.channels(), stride);
    try {
      image.copyTo(viewAs(frame, format));
      return frame;
    } catch (RuntimeException e) {
      frame.close();
      throw e;
    }
  }

  private static HostImage viewAs(Frame frame, PixelFormat format) {
    int sampleBytes = format.sampleType().bytes();
    // A Frame's stride counts samples.
    long stride = (long) frame.imageStride * sampleBytes;
    Pixels.checkedSpan(frame.imageWidth, frame.imageHeight, stride, format.bytesPerPixel());
    Buffer samples = frame.image[0];
    if (!samples.isDirect() && !(samples instanceof ByteBuffer)) {
      return viewArray(frame, format, (int) stride);
    }
    ByteBuffer bytes =
        samples instanceof ByteBuffer raw
            ? raw.slice().order(ByteOrder.nativeOrder())
            : bytesOf(samples, samples instanceof ShortBuffer ? Short.BYTES : Integer.BYTES);
    return HostImage.of(bytes, frame.imageWidth, frame.imageHeight, format, (int) stride);
  }

  /** The result keeps the buffer reachable, and so the memory of one that Java allocated. */
  @SuppressWarnings("ReachabilityFenceUsage") // The lambda only has to hold it.
  private static ByteBuffer bytesOf(Buffer direct, int sampleBytes) {
    long address = new Pointer(direct).address() + (long) direct.position() * sampleBytes;
    long bytes = Math.min(Pixels.MAX_BYTES, (long) direct.remaining() * sampleBytes);
    return ForeignMemory.lend(address, (int) bytes, () -> Reference.reachabilityFence(direct));
  }

  private static HostImage viewArray(Frame frame, PixelFormat format, int stride) {
    Buffer samples = frame.image[0];
    if (samples.hasArray() && samples.arrayOffset() + samples.position() == 0) {
      if (samples instanceof ShortBuffer shorts) {
        return HostImage.of(shorts.array(), frame.imageWidth, frame.imageHeight, format, stride);
      }
      if (samples instanceof FloatBuffer floats) {
        return HostImage.of(floats.array(), frame.imageWidth, frame.imageHeight, format, stride);
      }
    }
    throw new IllegalArgumentException(
        "the Frame's samples must be in a ByteBuffer, a direct buffer or a whole array");
  }

  private static void requireImage(Frame frame) {
    Objects.requireNonNull(frame, "frame, which a grabber gives as null at the end");
    if (frame.image == null || frame.image.length == 0 || frame.image[0] == null) {
      throw new IllegalArgumentException("the Frame has no image; grabImage() skips sound");
    }
    if (frame.image.length > 1) {
      throw new IllegalArgumentException(
          "the Frame has " + frame.image.length + " planes; YuvImage.ofPlanes takes those");
    }
  }

  private static SampleType sampleType(Frame frame) {
    return switch (frame.imageDepth) {
      case Frame.DEPTH_UBYTE -> SampleType.UINT8;
      case Frame.DEPTH_USHORT -> SampleType.UINT16;
      case Frame.DEPTH_FLOAT -> SampleType.FLOAT32;
      default ->
          throw new IllegalArgumentException(
              "a Frame of depth %s is not supported; use DEPTH_UBYTE, DEPTH_USHORT or DEPTH_FLOAT"
                  .formatted(frame.imageDepth));
    };
  }
}
