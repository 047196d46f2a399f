package org.oclvision;

import java.awt.image.BufferedImage;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.ShortBuffer;
import java.util.Objects;
import org.oclvision.internal.HostPixels;
import org.oclvision.internal.Pixels;

/** An image in the host's memory. The {@code of} methods make views: they copy nothing. */
public sealed class HostImage extends PixelImage permits PinnedImage {
  private final HostPixels pixels;

  HostImage(HostPixels pixels, PixelFormat format) {
    super(format);
    this.pixels = pixels;
  }

  /** A new image of zeros on the Java heap. */
  public static HostImage allocate(int width, int height, PixelFormat format) {
    int bytes = Pixels.denseSize(width, height, format.bytesPerPixel());
    return of(ByteBuffer.allocate(bytes).order(ByteOrder.nativeOrder()), width, height, format);
  }

  /** Views rows without gaps, from the buffer's position on. */
  public static HostImage of(ByteBuffer buffer, int width, int height, PixelFormat format) {
    return of(buffer, width, height, format, denseStride(width, format));
  }

  /**
   * Views rows {@code rowStride} bytes apart, from the buffer's position on. For 16-bit and float
   * samples the buffer must have the machine's byte order.
   */
  public static HostImage of(
      ByteBuffer buffer, int width, int height, PixelFormat format, int rowStride) {
    HostPixels.requireNativeOrder(buffer, format.sampleType().bytes(), format.sampleType());
    return view(buffer, width, height, format, rowStride);
  }

  public static HostImage of(byte[] bytes, int width, int height, PixelFormat format) {
    return of(bytes, width, height, format, denseStride(width, format));
  }

  /** Views bytes as samples of any type, in the machine's byte order. */
  public static HostImage of(
      byte[] bytes, int width, int height, PixelFormat format, int rowStride) {
    return view(ByteBuffer.wrap(bytes), width, height, format, rowStride);
  }

  public static HostImage of(short[] samples, int width, int height, PixelFormat format) {
    return of(samples, width, height, format, denseStride(width, format));
  }

  /** Views unsigned 16-bit samples. The stride is in bytes. */
  public static HostImage of(
      short[] samples, int width, int height, PixelFormat format, int rowStride) {
    requireSampleType(format, SampleType.UINT16);
    return view(ShortBuffer.wrap(samples), width, height, format, rowStride);
  }

  public static HostImage of(float[] samples, int width, int height, PixelFormat format) {
    return of(samples, width, height, format, denseStride(width, format));
  }

  /** Views float samples. The stride is in bytes. */
  public static HostImage of(
      float[] samples, int width, int height, PixelFormat format, int rowStride) {
    requireSampleType(format, SampleType.FLOAT32);
    return view(FloatBuffer.wrap(samples), width, height, format, rowStride);
  }

  /**
   * Views the image's own raster. Where that matches no {@link PixelFormat} (planes, premultiplied
   * alpha, a palette, packed bits), the result is a read-only copy instead.
   */
  public static HostImage of(BufferedImage image) {
    return BufferedImages.view(image);
  }

  static HostImage view(Buffer storage, int width, int height, PixelFormat format, int rowStride) {
    if (rowStride % format.sampleType().bytes() != 0) {
      throw new IllegalArgumentException(
          "a row stride of " + rowStride + " bytes splits a " + format.sampleType() + " sample");
    }
    return new HostImage(
        HostPixels.view(storage, width, height, rowStride, format.bytesPerPixel()), format);
  }

  private static int denseStride(int width, PixelFormat format) {
    return (int) Math.min(Integer.MAX_VALUE - 3, (long) width * format.bytesPerPixel());
  }

  private static void requireSampleType(PixelFormat format, SampleType expected) {
    if (format.sampleType() != expected) {
      throw new IllegalArgumentException(
          "an array of " + expected + " samples does not go with the format " + format);
    }
  }

  @Override
  final HostPixels pixels() {
    return pixels;
  }

  @Override
  public final HostImage region(int x, int y, int width, int height) {
    return new HostImage(pixels.region(x, y, width, height), format());
  }

  /**
   * The image's own memory, from its first pixel to its last, in the machine's byte order.
   *
   * @throws UnsupportedOperationException for a view of a short, int or float array
   */
  public final ByteBuffer buffer() {
    return pixels.lend();
  }

  /** One sample, on its own scale (0 to 255 for 8 bits). For many, use a buffer or an array. */
  public final float sample(int x, int y, int channel) {
    Objects.checkIndex(channel, format().channels());
    ByteBuffer pixel = region(x, y, 1, 1).copy().buffer();
    return switch (format().sampleType()) {
      case UINT8 -> Byte.toUnsignedInt(pixel.get(channel));
      case UINT16 -> pixel.getChar(channel * Short.BYTES);
      case FLOAT32 -> pixel.getFloat(channel * Float.BYTES);
    };
  }

  /** A copy on the Java heap, without gaps between rows. */
  public final HostImage copy() {
    HostImage copy = allocate(width(), height(), format());
    copyTo(copy);
    return copy;
  }

  /** A copy of the pixels' bytes, without gaps between rows. */
  public final byte[] toByteArray() {
    byte[] bytes = new byte[sampleCount() * format().sampleType().bytes()];
    copyTo(of(bytes, width(), height(), format()));
    return bytes;
  }

  /** A copy of a 16-bit image's samples, without gaps between rows. */
  public final short[] toShortArray() {
    short[] samples = new short[sampleCount()];
    copyTo(of(samples, width(), height(), format()));
    return samples;
  }

  /** A copy of a float image's samples, without gaps between rows. */
  public final float[] toFloatArray() {
    float[] samples = new float[sampleCount()];
    copyTo(of(samples, width(), height(), format()));
    return samples;
  }

  /** A copy with the same depth, colours and alpha. */
  public final BufferedImage toBufferedImage() {
    return BufferedImages.copy(this);
  }

  private int sampleCount() {
    return width() * height() * format().channels();
  }
}
