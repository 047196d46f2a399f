package org.oclvision.cli.video;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.bytedeco.ffmpeg.avutil.AVFrameSideData;
import org.bytedeco.ffmpeg.avutil.AVPixFmtDescriptor;
import org.bytedeco.ffmpeg.global.avutil;
import org.bytedeco.ffmpeg.global.swscale;
import org.bytedeco.ffmpeg.swscale.SwsContext;
import org.bytedeco.javacpp.IntPointer;
import org.jspecify.annotations.Nullable;
import org.oclvision.OclVisionException;
import org.oclvision.PixelImage;
import org.oclvision.cli.video.Clip.Showing;
import org.oclvision.javacv.internal.AvFrames;

/** A decoded frame, which stays in the decoder's memory until it is closed. */
public final class VideoFrame implements AutoCloseable {
  /** Slow to set up, so they are kept: one for each thread that has converted at once. */
  private static final Queue<SwsContext> IDLE_CONVERTERS = new ConcurrentLinkedQueue<>();

  private final Clip clip;
  private final long index;
  private final Showing showing;
  private final int quarterTurns;
  private AVFrame pixels = avutil.av_frame_alloc();
  private @Nullable PixelImage image;

  /** Takes the pixels away from {@code decoded}. */
  VideoFrame(AVFrame decoded, Clip clip, long index, Showing stored) {
    avutil.av_frame_move_ref(pixels, decoded);
    this.clip = clip;
    this.index = index;
    quarterTurns = quarterTurns(pixels);
    showing =
        quarterTurns % 2 == 0
            ? stored
            : new Showing(stored.start(), stored.duration(), stored.pixelShape().inverse());
    image = uprightYuv();
  }

  public Clip clip() {
    return clip;
  }

  /** From 0. Damaged frames count too. */
  public long index() {
    return index;
  }

  public Showing showing() {
    return showing;
  }

  public long pixelCount() {
    return (long) pixels.width() * pixels.height();
  }

  /** Whether {@link #image} has nothing to convert, as for nearly all 8-bit video. */
  public synchronized boolean isReady() {
    return image != null;
  }

  /** Upright as a player shows it, with 8 bits a sample. Valid until this frame is closed. */
  public synchronized PixelImage image() {
    if (image == null) {
      convert();
      PixelImage yuv = uprightYuv();
      image = yuv != null ? yuv : AvFrames.view(pixels).orElseThrow();
    }
    return image;
  }

  private @Nullable PixelImage uprightYuv() {
    return AvFrames.viewYuv(pixels).map(yuv -> yuv.turned(quarterTurns)).orElse(null);
  }

  private void convert() {
    AVFrame converted = avutil.av_frame_alloc();
    avutil.av_frame_copy_props(converted, pixels);
    chooseFormat(converted.width(pixels.width()).height(pixels.height()));
    SwsContext converter = IDLE_CONVERTERS.poll();
    converter = converter == null ? swscale.sws_alloc_context() : converter;
    int status = swscale.sws_scale_frame(converter, converted, pixels);
    IDLE_CONVERTERS.add(converter);
    if (status < 0) {
      avutil.av_frame_free(converted);
      throw new OclVisionException("FFmpeg cannot convert its pixels: " + Ffmpeg.describe(status));
    }
    avutil.av_frame_free(pixels);
    pixels = converted;
  }

  /** The least work that gives a format of ours: deeper YUV only loses its low bits. */
  private void chooseFormat(AVFrame converted) {
    AVPixFmtDescriptor stored = avutil.av_pix_fmt_desc_get(pixels.format());
    boolean rgb = (stored.flags() & (avutil.AV_PIX_FMT_FLAG_RGB | avutil.AV_PIX_FMT_FLAG_PAL)) != 0;
    if (rgb && quarterTurns == 0) {
      converted.format(avutil.AV_PIX_FMT_BGR24);
      return;
    }
    converted.format(
        stored.log2_chroma_h() > 0 ? avutil.AV_PIX_FMT_YUV420P : avutil.AV_PIX_FMT_YUV444P);
    if (rgb || AvFrames.colorsOf(converted).isEmpty()) {
      converted.colorspace(avutil.AVCOL_SPC_BT709).color_range(avutil.AVCOL_RANGE_JPEG);
    }
  }

  /** Anticlockwise. Phones store upright videos on their side. */
  private static int quarterTurns(AVFrame frame) {
    AVFrameSideData data = avutil.av_frame_get_side_data(frame, avutil.AV_FRAME_DATA_DISPLAYMATRIX);
    int[] matrix = new int[9];
    if (data == null || data.size() < (long) matrix.length * Integer.BYTES) {
      return 0;
    }
    new IntPointer(data.data()).get(matrix);
    if ((long) matrix[0] * matrix[4] < (long) matrix[1] * matrix[3]) {
      // A mirror would pass for half a turn.
      avutil.av_display_matrix_flip(matrix, 1, 0);
    }
    return Math.floorMod(Math.round(avutil.av_display_rotation_get(matrix) / 90), 4);
  }

  @Override
  public synchronized void close() {
    avutil.av_frame_free(pixels);
  }
}
