package org.oclvision.javacv.internal;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.bytedeco.ffmpeg.global.avutil;
import org.oclvision.ChannelOrder;
import org.oclvision.HostImage;
import org.oclvision.PixelFormat;
import org.oclvision.PixelImage;
import org.oclvision.SampleType;
import org.oclvision.YuvColors;
import org.oclvision.YuvImage;
import org.oclvision.YuvLayout;
import org.oclvision.internal.ForeignMemory;
import org.oclvision.internal.Pixels;
import org.oclvision.internal.YuvPlanes;

/** Views FFmpeg's frames. A view is valid only until its frame is freed or used again. */
public final class AvFrames {
  private static final Map<Integer, YuvLayout> LAYOUTS =
      Map.of(
          avutil.AV_PIX_FMT_NV12, YuvLayout.NV12,
          avutil.AV_PIX_FMT_NV21, YuvLayout.NV21,
          avutil.AV_PIX_FMT_YUV420P, YuvLayout.I420,
          avutil.AV_PIX_FMT_YUVJ420P, YuvLayout.I420,
          avutil.AV_PIX_FMT_YUV422P, YuvLayout.I422,
          avutil.AV_PIX_FMT_YUVJ422P, YuvLayout.I422,
          avutil.AV_PIX_FMT_YUV444P, YuvLayout.I444,
          avutil.AV_PIX_FMT_YUVJ444P, YuvLayout.I444,
          avutil.AV_PIX_FMT_YUYV422, YuvLayout.YUYV,
          avutil.AV_PIX_FMT_UYVY422, YuvLayout.UYVY);

  private static final Set<Integer> ALWAYS_FULL_RANGE =
      Set.of(avutil.AV_PIX_FMT_YUVJ420P, avutil.AV_PIX_FMT_YUVJ422P, avutil.AV_PIX_FMT_YUVJ444P);

  private static final Map<Integer, PixelFormat> PACKED =
      Map.of(
          avutil.AV_PIX_FMT_GRAY8, PixelFormat.GRAY8,
          avutil.AV_PIX_FMT_GRAY16LE, PixelFormat.GRAY16,
          avutil.AV_PIX_FMT_BGR24, PixelFormat.BGR8,
          avutil.AV_PIX_FMT_RGB24, PixelFormat.RGB8,
          avutil.AV_PIX_FMT_BGRA, PixelFormat.BGRA8,
          avutil.AV_PIX_FMT_RGBA, PixelFormat.RGBA8,
          avutil.AV_PIX_FMT_ABGR, new PixelFormat(ChannelOrder.ABGR, SampleType.UINT8),
          avutil.AV_PIX_FMT_ARGB, new PixelFormat(ChannelOrder.ARGB, SampleType.UINT8),
          avutil.AV_PIX_FMT_BGR0, new PixelFormat(ChannelOrder.BGRX, SampleType.UINT8),
          avutil.AV_PIX_FMT_RGB0, new PixelFormat(ChannelOrder.RGBX, SampleType.UINT8));

  private AvFrames() {}

  /** The view of a JavaCV frame's {@code opaque}; its type keeps FFmpeg out of the caller. */
  public static PixelImage viewOfGrabbed(Object opaque) {
    AVFrame frame = (AVFrame) opaque;
    // JavaCV's converted frames own no buffer, and keep the tags of their source.
    boolean mayBeMistagged =
        frame.buf(0) == null
            && frame.color_range() == avutil.AVCOL_RANGE_JPEG
            && LAYOUTS.containsKey(frame.format())
            && !ALWAYS_FULL_RANGE.contains(frame.format());
    if (mayBeMistagged) {
      throw new IllegalArgumentException(
          "JavaCV does not tell whether it changed this frame's range; grab it in ImageMode.RAW");
    }
    return view(frame)
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "frames of %s like this one cannot be viewed; grab them in ImageMode.COLOR"
                        .formatted(avutil.av_get_pix_fmt_name(frame.format()).getString())));
  }

  /** Empty for a pixel format or matrix that we lack, and for rows that are stored bottom up. */
  public static Optional<PixelImage> view(AVFrame frame) {
    PixelFormat packed = PACKED.get(frame.format());
    if (packed == null || frame.linesize(0) < 0) {
      return viewYuv(frame).map(PixelImage.class::cast);
    }
    ByteBuffer rows = plane(frame, 0, frame.width(), frame.height(), packed.bytesPerPixel());
    return Optional.of(
        HostImage.of(rows, frame.width(), frame.height(), packed, frame.linesize(0)));
  }

  /** Like {@link #view}, for YUV alone. */
  public static Optional<YuvImage> viewYuv(AVFrame frame) {
    YuvLayout layout = LAYOUTS.get(frame.format());
    if (layout == null || frame.linesize(0) < 0) {
      return Optional.empty();
    }
    YuvPlanes shape = YuvPlanes.of(layout);
    int width = frame.width();
    int height = frame.height();
    List<ByteBuffer> planes = new ArrayList<>();
    int[] strides = new int[shape.count()];
    for (int i = 0; i < strides.length; i++) {
      strides[i] = frame.linesize(i);
      planes.add(
          plane(frame, i, shape.columns(i, width), shape.rows(i, height), shape.cellBytes(i)));
    }
    return colorsOf(frame)
        .map(colors -> YuvImage.ofPlanes(planes, strides, width, height, layout, colors));
  }

  /** Like FFmpeg's own conversions, takes a frame without tags for limited BT.601. */
  public static Optional<YuvColors> colorsOf(AVFrame frame) {
    boolean full =
        frame.color_range() == avutil.AVCOL_RANGE_JPEG
            || ALWAYS_FULL_RANGE.contains(frame.format());
    return switch (frame.colorspace()) {
      case avutil.AVCOL_SPC_UNSPECIFIED,
          avutil.AVCOL_SPC_RESERVED,
          avutil.AVCOL_SPC_BT470BG,
          avutil.AVCOL_SPC_SMPTE170M ->
          Optional.of(full ? YuvColors.BT601_FULL : YuvColors.BT601_LIMITED);
      case avutil.AVCOL_SPC_BT709 ->
          Optional.of(full ? YuvColors.BT709_FULL : YuvColors.BT709_LIMITED);
      case avutil.AVCOL_SPC_BT2020_NCL ->
          Optional.of(full ? YuvColors.BT2020_FULL : YuvColors.BT2020_LIMITED);
      default -> Optional.empty();
    };
  }

  private static ByteBuffer plane(AVFrame frame, int plane, int columns, int rows, int cellBytes) {
    int bytes = Pixels.checkedSpan(columns, rows, frame.linesize(plane), cellBytes);
    return ForeignMemory.borrow(frame.data(plane).address(), bytes);
  }
}
