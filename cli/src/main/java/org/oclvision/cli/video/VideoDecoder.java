package org.oclvision.cli.video;

import static org.bytedeco.ffmpeg.global.avutil.AVERROR_EAGAIN;
import static org.bytedeco.ffmpeg.global.avutil.AVERROR_EOF;
import static org.bytedeco.ffmpeg.global.avutil.AV_NOPTS_VALUE;

import java.nio.file.Path;
import java.util.Optional;
import org.bytedeco.ffmpeg.avcodec.AVCodecContext;
import org.bytedeco.ffmpeg.avcodec.AVPacket;
import org.bytedeco.ffmpeg.avutil.AVDictionary;
import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.bytedeco.ffmpeg.global.avcodec;
import org.bytedeco.ffmpeg.global.avutil;
import org.jspecify.annotations.Nullable;
import org.oclvision.BadFileException;
import org.oclvision.cli.video.Clip.Showing;

/** Decodes a file or a camera on FFmpeg's threads, and touches no pixels itself. For one thread. */
public final class VideoDecoder implements AutoCloseable {
  private static final long MAX_PIXELS = 8192L * 8192;

  private final Container container;
  private final Clip clip;
  private final AVCodecContext decoder;
  private final AVPacket packet = avcodec.av_packet_alloc();
  private final AVFrame frame = avutil.av_frame_alloc();
  private final FrameCount count = new FrameCount();
  private boolean draining;
  private long origin;
  private long expectedStart;

  private VideoDecoder(Container container) {
    this.container = container;
    this.clip = container.clip();
    this.decoder = avcodec.avcodec_alloc_context3(container.codec());
    this.origin = container.stream().start_time();
  }

  public static VideoDecoder open(Path file) {
    return new VideoDecoder(Container.open(file)).start();
  }

  public static VideoDecoder open(Camera camera) {
    return new VideoDecoder(Container.open(camera)).start();
  }

  private VideoDecoder start() {
    try {
      check(avcodec.avcodec_parameters_to_context(decoder, container.stream().codecpar()));
      if ((long) decoder.width() * decoder.height() > MAX_PIXELS) {
        throw new BadFileException(container.label(), "its frames are past the limit of 8192x8192");
      }
      decoder.pkt_timebase(container.stream().time_base());
      decoder.max_pixels(MAX_PIXELS).thread_count(Ffmpeg.threads());
      if (container.isLive()) {
        // A thread for each frame would hold back as many frames.
        decoder.thread_type(AVCodecContext.FF_THREAD_SLICE);
      }
      check(avcodec.avcodec_open2(decoder, container.codec(), (AVDictionary) null));
      return this;
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  /**
   * The next whole frame, for the caller to close, or null at the end.
   *
   * @throws BadFileException in place of the end, if the video was damaged or cut off
   */
  public @Nullable VideoFrame next() {
    while (true) {
      int status = avcodec.avcodec_receive_frame(decoder, frame);
      if (status >= 0) {
        VideoFrame whole = takeFrame();
        if (whole != null) {
          return whole;
        }
      } else if (status == AVERROR_EAGAIN() && !draining) {
        sendPacket();
      } else if (status == AVERROR_EAGAIN() || status == AVERROR_EOF) {
        reportDamage(container.earlyEnd());
        return null;
      } else {
        count.failure();
      }
    }
  }

  /** For a reader that stops at this frame: throws what {@link #next} would have at the end. */
  public void requireWholeUpTo(long lastFrame) {
    if (count.hasDamageUpTo(lastFrame)) {
      reportDamage(Optional.empty());
    }
  }

  private void reportDamage(Optional<String> earlyEnd) {
    Optional<String> damage = count.damage(earlyEnd);
    if (damage.isPresent()) {
      throw new BadFileException(container.label(), damage.get());
    }
  }

  private void sendPacket() {
    draining = !container.read(packet);
    if (!draining) {
      count.packet(packet.pts() == AV_NOPTS_VALUE ? packet.dts() : packet.pts());
    }
    boolean corrupt = (packet.flags() & avcodec.AV_PKT_FLAG_CORRUPT) != 0;
    if (corrupt || avcodec.avcodec_send_packet(decoder, draining ? null : packet) < 0) {
      count.failure();
    }
    avcodec.av_packet_unref(packet);
  }

  private @Nullable VideoFrame takeFrame() {
    long stamp = frame.best_effort_timestamp();
    long start = stamp == AV_NOPTS_VALUE ? expectedStart : stamp;
    long duration = frame.duration() > 0 ? frame.duration() : clip.ticksPerFrame();
    expectedStart = start + duration;
    origin = origin == AV_NOPTS_VALUE ? start : origin;
    boolean whole =
        frame.decode_error_flags() == 0 && (frame.flags() & AVFrame.AV_FRAME_FLAG_CORRUPT) == 0;
    long index = count.frame(start, (start - origin) * clip.tick().value(), whole);
    if (!whole) {
      return null;
    }
    Showing showing = new Showing(start, duration, container.pixelShapeOf(frame));
    return new VideoFrame(frame, clip, index, showing);
  }

  private void check(int status) {
    Ffmpeg.check(status, container.label(), "its video cannot be decoded");
  }

  @Override
  public void close() {
    avutil.av_frame_free(frame);
    avcodec.av_packet_free(packet);
    avcodec.avcodec_free_context(decoder);
    container.close();
  }
}
