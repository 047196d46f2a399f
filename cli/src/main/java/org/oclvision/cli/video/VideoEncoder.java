package org.oclvision.cli.video;

import static org.bytedeco.ffmpeg.global.avutil.AVERROR_EAGAIN;
import static org.bytedeco.ffmpeg.global.avutil.AVERROR_EOF;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.bytedeco.ffmpeg.avcodec.AVCodec;
import org.bytedeco.ffmpeg.avcodec.AVCodecContext;
import org.bytedeco.ffmpeg.avcodec.AVPacket;
import org.bytedeco.ffmpeg.avformat.AVFormatContext;
import org.bytedeco.ffmpeg.avformat.AVIOContext;
import org.bytedeco.ffmpeg.avformat.AVStream;
import org.bytedeco.ffmpeg.avutil.AVDictionary;
import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.bytedeco.ffmpeg.avutil.AVRational;
import org.bytedeco.ffmpeg.global.avcodec;
import org.bytedeco.ffmpeg.global.avformat;
import org.bytedeco.ffmpeg.global.avutil;
import org.bytedeco.ffmpeg.global.swscale;
import org.bytedeco.ffmpeg.swscale.SwsContext;
import org.bytedeco.javacpp.BytePointer;
import org.jspecify.annotations.Nullable;
import org.oclvision.BadFileException;
import org.oclvision.HostImage;
import org.oclvision.PixelFormat;
import org.oclvision.cli.support.Inputs;
import org.oclvision.cli.video.Clip.Ratio;
import org.oclvision.cli.video.Clip.Showing;
import org.oclvision.internal.ForeignMemory;
import org.oclvision.internal.PartialFile;

/**
 * Writes pictures as a video, each at its own time. The file takes its name when it is closed, so
 * one that cannot be finished replaces nothing. For one thread.
 */
public final class VideoEncoder implements AutoCloseable {
  private static final Map<String, String> CONTAINERS =
      Map.of("mp4", "mp4", "m4v", "mp4", "mov", "mov", "mkv", "matroska");

  private static final double BITS_PER_PIXEL = 0.2;
  private static final long LEAST_BIT_RATE = 500_000;
  private static final long MOST_BIT_RATE = 200_000_000;
  private static final int KEY_FRAME_DISTANCE = 60;
  private static final int SMALLEST_SIDE = 16;

  /** MPEG-4 counts time in 16 bits. */
  private static final Ratio FINEST_MPEG4_TICK = new Ratio(1, 60_000);

  private final Path file;
  private final Clip clip;
  private final PartialFile partial;
  private final AVFormatContext container = new AVFormatContext(null);
  private final AVPacket packet = avcodec.av_packet_alloc();
  private final AVFrame bgr = avutil.av_frame_alloc();
  private final AVFrame yuv = avutil.av_frame_alloc();
  private final SwsContext converter = swscale.sws_alloc_context().threads(Ffmpeg.threads());
  private AVCodecContext encoder = new AVCodecContext(null);
  private long offset;
  private long lastStart = -1;
  private long lastDuration;
  private boolean intact;

  private VideoEncoder(Path file, Clip clip, PartialFile partial) {
    this.file = file;
    this.clip = clip;
    this.partial = partial;
  }

  /** Throws what {@link #create} would for the file's name, and loads nothing. */
  public static void requireWritable(Path file) {
    if (!CONTAINERS.containsKey(Inputs.extension(file))) {
      throw new BadFileException(file, "a video is written as .mp4, .m4v, .mov or .mkv");
    }
    if (Files.exists(file) && !Files.isRegularFile(file)) {
      throw new BadFileException(file, "a video can be written only to an ordinary file");
    }
  }

  /** The first picture sets the size, rounded up to even, and later ones are scaled to it. */
  public static VideoEncoder create(Path file, Clip clip) {
    requireWritable(file);
    Ffmpeg.silence();
    try {
      return new VideoEncoder(file, clip, PartialFile.toReplace(file));
    } catch (IOException e) {
      throw new BadFileException(file, e);
    }
  }

  /** Takes 8-bit BGR. The video starts with the first picture. */
  public void write(HostImage picture, Showing showing) {
    intact = false;
    if (encoder.isNull()) {
      start(picture, showing.pixelShape());
      offset = -showing.start();
    }
    long start = inEncodersTicks(showing.start() + offset);
    if (start <= lastStart) {
      // The source's clock jumped back, as in joined recordings.
      start = lastStart + lastDuration;
      offset =
          Math.round(start * avutil.av_q2d(encoder.time_base()) / clip.tick().value())
              - showing.start();
    }
    lastStart = start;
    lastDuration = Math.max(1, inEncodersTicks(showing.duration()));
    convert(picture);
    encode(yuv.pts(start).duration(lastDuration));
    intact = true;
  }

  private void start(HostImage picture, Ratio pixelShape) {
    String format = CONTAINERS.get(Inputs.extension(file));
    check(avformat.avformat_alloc_output_context2(container, null, format, null));
    // H.264's levels end at 4096x2304.
    if (openEncoder("libopenh264", picture, pixelShape, clip.tick()) < 0) {
      boolean fits = clip.tick().denominator() <= FINEST_MPEG4_TICK.denominator();
      int status =
          openEncoder("mpeg4", picture, pixelShape, fits ? clip.tick() : FINEST_MPEG4_TICK);
      Ffmpeg.check(
          status, file, "no encoder takes frames of " + picture.width() + "x" + picture.height());
    }
    AVStream stream = avformat.avformat_new_stream(container, null);
    stream.time_base(encoder.time_base()).avg_frame_rate(encoder.framerate());
    stream.sample_aspect_ratio(encoder.sample_aspect_ratio());
    check(avcodec.avcodec_parameters_from_context(stream.codecpar(), encoder));
    AVIOContext output = new AVIOContext(null);
    try (BytePointer name = Ffmpeg.nameOf(partial.path())) {
      check(avformat.avio_open(output, name, avformat.AVIO_FLAG_WRITE));
    }
    check(avformat.avformat_write_header(container.pb(output), (AVDictionary) null));
  }

  private int openEncoder(String name, HostImage picture, Ratio pixelShape, Ratio tick) {
    avcodec.avcodec_free_context(encoder);
    AVCodec codec = avcodec.avcodec_find_encoder_by_name(name);
    if (codec == null) {
      return avutil.AVERROR_ENCODER_NOT_FOUND;
    }
    encoder = avcodec.avcodec_alloc_context3(codec);
    encoder.width(evenSide(picture.width())).height(evenSide(picture.height()));
    set(encoder.time_base(), tick);
    set(encoder.framerate(), clip.rate());
    set(encoder.sample_aspect_ratio(), pixelShape);
    double bits = BITS_PER_PIXEL * encoder.width() * encoder.height() * clip.rate().value();
    encoder.bit_rate(Math.max(LEAST_BIT_RATE, Math.min(MOST_BIT_RATE, Math.round(bits))));
    encoder.gop_size(KEY_FRAME_DISTANCE).thread_count(Ffmpeg.threads());
    encoder.pix_fmt(avutil.AV_PIX_FMT_YUV420P);
    encoder.colorspace(avutil.AVCOL_SPC_BT709).color_range(avutil.AVCOL_RANGE_MPEG);
    encoder.flags(avcodec.AV_CODEC_FLAG_GLOBAL_HEADER);
    if (codec.id() == avcodec.AV_CODEC_ID_H264) {
      encoder.profile(avcodec.AV_PROFILE_H264_HIGH);
      avutil.av_opt_set(encoder.priv_data(), "coder", "cabac", 0);
    }
    return avcodec.avcodec_open2(encoder, codec, (AVDictionary) null);
  }

  private void convert(HostImage picture) {
    int width = picture.width();
    int height = picture.height();
    if (bgr.width() != width || bgr.height() != height) {
      avutil.av_frame_unref(bgr);
      check(
          avutil.av_frame_get_buffer(
              bgr.format(avutil.AV_PIX_FMT_BGR24).width(width).height(height), 0));
    }
    int stride = bgr.linesize(0);
    var rows = ForeignMemory.borrow(bgr.data(0).address(), stride * height);
    picture.copyTo(HostImage.of(rows, width, height, PixelFormat.BGR8, stride));
    avutil.av_frame_unref(yuv);
    yuv.format(encoder.pix_fmt()).width(encoder.width()).height(encoder.height());
    yuv.colorspace(encoder.colorspace()).color_range(encoder.color_range());
    check(swscale.sws_scale_frame(converter, yuv, bgr));
  }

  /** Without a frame, writes those that the encoder still holds. */
  private void encode(@Nullable AVFrame frame) {
    check(avcodec.avcodec_send_frame(encoder, frame));
    int status;
    while ((status = avcodec.avcodec_receive_packet(encoder, packet)) >= 0) {
      packet.duration(lastDuration);
      avcodec.av_packet_rescale_ts(packet, encoder.time_base(), container.streams(0).time_base());
      check(avformat.av_interleaved_write_frame(container, packet));
    }
    if (status != AVERROR_EAGAIN() && status != AVERROR_EOF) {
      check(status);
    }
  }

  private long inEncodersTicks(long ticks) {
    AVRational tick = encoder.time_base();
    return avutil.av_rescale(
        ticks,
        (long) clip.tick().numerator() * tick.den(),
        (long) clip.tick().denominator() * tick.num());
  }

  private static int evenSide(int side) {
    return Math.max(SMALLEST_SIDE, side + side % 2);
  }

  private static void set(AVRational field, Ratio value) {
    field.num(value.numerator()).den(value.denominator());
  }

  private void check(int status) {
    Ffmpeg.check(status, file, "the video cannot be written");
  }

  /** Finishes the file. Without any picture, or after a failed one, there is no file. */
  @Override
  public void close() {
    try (partial) {
      try {
        if (intact) {
          encode(null);
          check(avformat.av_write_trailer(container));
        }
      } finally {
        release();
      }
      if (intact) {
        partial.commit();
      }
    } catch (IOException e) {
      throw new BadFileException(file, e);
    }
  }

  private void release() {
    int closed = container.isNull() ? 0 : avformat.avio_close(container.pb());
    avformat.avformat_free_context(container);
    avcodec.avcodec_free_context(encoder);
    avcodec.av_packet_free(packet);
    avutil.av_frame_free(bgr);
    avutil.av_frame_free(yuv);
    swscale.sws_freeContext(converter);
    if (intact) {
      check(closed);
    }
  }
}
