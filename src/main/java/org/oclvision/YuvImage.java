package org.oclvision;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.oclvision.internal.HostPixels;
import org.oclvision.internal.Pixels;
import org.oclvision.internal.YuvPixels;
import org.oclvision.internal.YuvPlanes;

/**
 * A frame from a camera or a video decoder, in host memory. Every operation reads it as {@link
 * PixelFormat#BGR8}: the planes are uploaded as they are, and converted on the device. It cannot be
 * written to.
 *
 * <p>All methods make views, which copy nothing. Buffers are read from their position on.
 */
public final class YuvImage extends PixelImage {
  private final YuvPixels pixels;

  private YuvImage(YuvPixels pixels) {
    super(PixelFormat.BGR8);
    this.pixels = pixels;
  }

  /** Views planes that follow each other without gaps. */
  public static YuvImage of(
      byte[] bytes, int width, int height, YuvLayout layout, YuvColors colors) {
    return of(ByteBuffer.wrap(bytes), width, height, layout, colors);
  }

  /** Views planes that follow each other without gaps. */
  public static YuvImage of(
      ByteBuffer buffer, int width, int height, YuvLayout layout, YuvColors colors) {
    return of(buffer, width, height, layout, colors, YuvPlanes.of(layout).rowBytes(0, width));
  }

  /**
   * Views planes that follow each other, as Video4Linux gives them. {@code rowStride} is that of
   * the first plane, in bytes. I420's and I422's chroma planes have half of it.
   */
  public static YuvImage of(
      ByteBuffer buffer, int width, int height, YuvLayout layout, YuvColors colors, int rowStride) {
    return inSequence(buffer, width, height, layout, colors, rowStride, UnaryOperator.identity());
  }

  /**
   * Views the bytes of an 8-bit image of any shape, without gaps between its rows, as planes that
   * follow each other. It may be a {@link PinnedImage}, or the view of a {@code Mat} as {@code
   * cvtColor} takes it.
   */
  public static YuvImage of(
      HostImage bytes, int width, int height, YuvLayout layout, YuvColors colors) {
    HostPixels storage = bytes.pixels();
    if (!(storage.storage() instanceof ByteBuffer buffer)
        || bytes.format().sampleType() != SampleType.UINT8
        || !storage.isDense()) {
      throw new IllegalArgumentException(
          "a YUV frame needs bytes without gaps, not a %s with a stride of %s"
              .formatted(bytes, bytes.rowStride()));
    }
    int rowStride = YuvPlanes.of(layout).rowBytes(0, width);
    return inSequence(buffer, width, height, layout, colors, rowStride, it -> it.within(storage));
  }

  /** Views separate planes, as FFmpeg gives them, each with its stride in bytes. */
  public static YuvImage ofPlanes(
      List<ByteBuffer> planes,
      int[] rowStrides,
      int width,
      int height,
      YuvLayout layout,
      YuvColors colors) {
    if (planes.size() != layout.planes() || rowStrides.length != layout.planes()) {
      throw new IllegalArgumentException(
          "%s has %s planes, and was given %s with %s strides"
              .formatted(layout, layout.planes(), planes.size(), rowStrides.length));
    }
    Pixels.denseSize(width, height, YuvPixels.BGR_BYTES);
    List<HostPixels> views = new ArrayList<>();
    for (int plane = 0; plane < planes.size(); plane++) {
      views.add(view(planes.get(plane), plane, rowStrides[plane], width, height, layout));
    }
    return upright(views, null, width, height, layout, colors);
  }

  private static YuvImage inSequence(
      ByteBuffer buffer,
      int width,
      int height,
      YuvLayout layout,
      YuvColors colors,
      int rowStride,
      UnaryOperator<HostPixels> owned) {
    Pixels.denseSize(width, height, YuvPixels.BGR_BYTES);
    ByteBuffer rest = buffer.duplicate();
    List<HostPixels> views = new ArrayList<>();
    for (int plane = 0; plane < layout.planes(); plane++) {
      int stride = YuvPlanes.of(layout).stride(plane, width, rowStride);
      HostPixels view = view(rest, plane, stride, width, height, layout);
      views.add(owned.apply(view));
      rest.position((int) Math.min(rest.position() + (long) stride * view.height(), rest.limit()));
    }
    int bytes = layout.byteCount(width, height);
    HostPixels joined =
        rowStride == views.get(0).rowBytes() && bytes % rowStride == 0
            ? owned.apply(HostPixels.view(buffer, rowStride, bytes / rowStride, rowStride, 1))
            : null;
    return upright(views, joined, width, height, layout, colors);
  }

  private static HostPixels view(
      Buffer buffer, int plane, int stride, int width, int height, YuvLayout layout) {
    YuvPlanes planes = YuvPlanes.of(layout);
    try {
      return HostPixels.view(
          buffer,
          planes.columns(plane, width),
          planes.rows(plane, height),
          stride,
          planes.cellBytes(plane));
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "plane %s of a %sx%s %s frame: %s"
              .formatted(plane, width, height, layout, e.getMessage()),
          e);
    }
  }

  private static YuvImage upright(
      List<HostPixels> planes,
      @Nullable HostPixels joined,
      int width,
      int height,
      YuvLayout layout,
      YuvColors colors) {
    Objects.requireNonNull(colors, "colors");
    return new YuvImage(
        new YuvPixels(YuvPlanes.of(layout), planes, joined, colors, width, height, 0, 0, 1, 0));
  }

  @Override
  YuvPixels pixels() {
    return pixels;
  }

  /** {@inheritDoc} It may start and end at odd positions. */
  @Override
  public YuvImage region(int x, int y, int width, int height) {
    return new YuvImage(pixels.region(x, y, width, height));
  }

  /** The frame turned anticlockwise, for one that a phone stored on its side. */
  public YuvImage turned(int quarterTurns) {
    YuvPixels turned = pixels;
    for (int turn = 0; turn < Math.floorMod(quarterTurns, 4); turn++) {
      turned = turned.turned();
    }
    return new YuvImage(turned);
  }

  /** A BGR copy on the Java heap. The host converts it, to the same bytes as a device does. */
  public HostImage toBgr() {
    HostImage copy = HostImage.allocate(width(), height(), format());
    copyTo(copy);
    return copy;
  }
}
