package org.oclvision.cli.video;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.bytedeco.ffmpeg.global.avutil.AVERROR_EAGAIN;
import static org.bytedeco.ffmpeg.global.avutil.AVERROR_EOF;
import static org.bytedeco.ffmpeg.global.avutil.AV_NOPTS_VALUE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.bytedeco.ffmpeg.avcodec.AVCodec;
import org.bytedeco.ffmpeg.avcodec.AVPacket;
import org.bytedeco.ffmpeg.avformat.AVFormatContext;
import org.bytedeco.ffmpeg.avformat.AVIOContext;
import org.bytedeco.ffmpeg.avformat.AVInputFormat;
import org.bytedeco.ffmpeg.avformat.AVStream;
import org.bytedeco.ffmpeg.avutil.AVDictionary;
import org.bytedeco.ffmpeg.avutil.AVDictionaryEntry;
import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.bytedeco.ffmpeg.avutil.AVRational;
import org.bytedeco.ffmpeg.global.avcodec;
import org.bytedeco.ffmpeg.global.avdevice;
import org.bytedeco.ffmpeg.global.avformat;
import org.bytedeco.ffmpeg.global.avutil;
import org.bytedeco.javacpp.BytePointer;
import org.jspecify.annotations.Nullable;
import org.oclvision.BadFileException;
import org.oclvision.cli.video.Clip.Ratio;

/** The packets of a file's or a camera's main video stream. For one thread. */
final class Container implements AutoCloseable {
  private static final long RETRY_NANOS = 1_000_000;
  private static final int EBML_HEADER = 0x1A45DFA3;
  private static final int EBML_SEGMENT = 0x18538067;
  private static final int SEEK_SET = 0;

  private final Path label;
  private final boolean live;
  private final AVFormatContext context = new AVFormatContext(null);
  private final AVCodec codec = new AVCodec(null);
  private int streamIndex;
  private double lastSecond;
  private long packets;
  private long endOfLastPacket;
  private int endStatus;

  private Container(Path label, boolean live) {
    this.label = label;
    this.live = live;
  }

  static Container open(Path file) {
    try {
      if (Files.size(file) == 0 && Files.isRegularFile(file)) {
        throw new BadFileException(file, "the file is empty");
      }
    } catch (IOException e) {
      throw new BadFileException(file, e);
    }
    Ffmpeg.silence();
    try (BytePointer name = Ffmpeg.nameOf(file)) {
      return new Container(file, false)
          .connect(name, null, Map.of(), "it is not a video, or it is cut off");
    }
  }

  static Container open(Camera camera) {
    Ffmpeg.silence();
    try (BytePointer name = new BytePointer(camera.address(), UTF_8)) {
      return new Container(Camera.LABEL, true)
          .connect(name, driverOf(camera), camera.options(), "cannot open " + camera.address());
    }
  }

  private static AVInputFormat driverOf(Camera camera) {
    try {
      avdevice.avdevice_register_all();
    } catch (LinkageError e) {
      throw new BadFileException(
          Camera.LABEL,
          "FFmpeg's device library did not load; on Debian and Ubuntu it needs the packages"
              + " libasound2, libpulse0 and libxcb-shm0",
          e);
    }
    AVInputFormat driver = avformat.av_find_input_format(camera.driver());
    if (driver == null) {
      throw new BadFileException(Camera.LABEL, "FFmpeg has no driver " + camera.driver());
    }
    return driver;
  }

  private Container connect(
      BytePointer name, @Nullable AVInputFormat driver, Map<String, String> given, String problem) {
    AVDictionary options = new AVDictionary(null);
    try {
      given.forEach((key, value) -> avutil.av_dict_set(options, key, value, 0));
      Ffmpeg.check(avformat.avformat_open_input(context, name, driver, options), label, problem);
      AVDictionaryEntry unused = avutil.av_dict_iterate(options, null);
      if (unused != null) {
        throw new BadFileException(label, "its driver has no option " + unused.key().getString());
      }
      Ffmpeg.check(
          avformat.avformat_find_stream_info(context, (AVDictionary) null), label, problem);
      int best = avformat.av_find_best_stream(context, avutil.AVMEDIA_TYPE_VIDEO, -1, -1, codec, 0);
      streamIndex = Ffmpeg.check(best, label, "it holds no video that can be decoded");
      return this;
    } catch (RuntimeException e) {
      close();
      throw e;
    } finally {
      avutil.av_dict_free(options);
    }
  }

  Path label() {
    return label;
  }

  boolean isLive() {
    return live;
  }

  AVCodec codec() {
    return codec;
  }

  AVStream stream() {
    return context.streams(streamIndex);
  }

  Clip clip() {
    Ratio rate =
        firstPositive(new Ratio(25, 1), stream().avg_frame_rate(), stream().r_frame_rate());
    long frames = stream().nb_frames();
    if (frames <= 0 && context.duration() > 0) {
      frames = Math.round(rate.value() * context.duration() / avutil.AV_TIME_BASE);
    }
    return new Clip(firstPositive(rate.inverse(), stream().time_base()), rate, frames);
  }

  Ratio pixelShapeOf(AVFrame frame) {
    return firstPositive(
        new Ratio(1, 1), stream().sample_aspect_ratio(), frame.sample_aspect_ratio());
  }

  /** Fills the packet, which the caller must unreference, or returns false at the end. */
  boolean read(AVPacket packet) {
    while (true) {
      int status = avformat.av_read_frame(context, packet);
      if (live && status == AVERROR_EAGAIN()) {
        LockSupport.parkNanos(RETRY_NANOS);
        continue;
      }
      if (status < 0) {
        endStatus = status;
        return false;
      }
      if (packet.pts() != AV_NOPTS_VALUE) {
        double tick = avutil.av_q2d(context.streams(packet.stream_index()).time_base());
        lastSecond = Math.max(lastSecond, (packet.pts() + packet.duration()) * tick);
      }
      // An empty packet would tell the decoder that the video has ended.
      if (packet.stream_index() == streamIndex && packet.size() > 0) {
        packets++;
        endOfLastPacket = packet.pos() + packet.size();
        return true;
      }
      avcodec.av_packet_unref(packet);
    }
  }

  /** Once the packets have ended, why that was too soon. */
  Optional<String> earlyEnd() {
    if (endStatus != AVERROR_EOF) {
      return Optional.of(Ffmpeg.describe(endStatus));
    }
    if (live) {
      return Optional.empty();
    }
    if (isCutBetweenFrames()) {
      return Optional.of("the rest is missing");
    }
    // FFmpeg passes over a damaged stretch of an AVI, whose index lists every frame.
    long lost = avformat.avformat_index_get_entries_count(stream()) - packets;
    return isFormat("avi") && lost > 0
        ? Optional.of("its index lists " + lost + " more")
        : Optional.empty();
  }

  /** FFmpeg reports such a file as a whole one. */
  private boolean isCutBetweenFrames() {
    long bytes = avformat.avio_size(context.pb());
    if (isFormat("yuv4mpegpipe")) {
      return packets > 0 && endOfLastPacket < bytes;
    }
    if (isFormat("matroska")) {
      if (bytes > 0 && bytes < statedMatroskaBytes()) {
        return true;
      }
      // Its index comes last, and is lost; its duration comes first.
      return context.duration_estimation_method() == avformat.AVFMT_DURATION_FROM_STREAM
          && lastSecond + 1 < (double) context.duration() / avutil.AV_TIME_BASE;
    }
    int entries = avformat.avformat_index_get_entries_count(stream());
    return entries > 0
        && bytes > 0
        && avformat.avformat_index_get_entry(stream(), entries - 1).pos() >= bytes;
  }

  /** The file is a header and a segment, each with an ID and a size. Negative if it is unknown. */
  private long statedMatroskaBytes() {
    AVIOContext file = context.pb();
    long end = 0;
    for (int id : new int[] {EBML_HEADER, EBML_SEGMENT}) {
      if (avformat.avio_seek(file, end, SEEK_SET) < 0 || avformat.avio_rb32(file) != id) {
        return -1;
      }
      // The size's leading zeros count its further bytes. All ones stand for an unknown size.
      long word = avformat.avio_rb64(file);
      int sizeBytes = Math.min(Long.BYTES, Long.numberOfLeadingZeros(word) + 1);
      long unknown = (1L << (7 * sizeBytes)) - 1;
      long size = (word >>> (Byte.SIZE * (Long.BYTES - sizeBytes))) & unknown;
      if (size == unknown) {
        return -1;
      }
      end += Integer.BYTES + sizeBytes + size;
    }
    return end;
  }

  private boolean isFormat(String name) {
    return (context.iformat().name().getString() + ",").startsWith(name + ",");
  }

  private static Ratio firstPositive(Ratio otherwise, AVRational... candidates) {
    return Stream.of(candidates)
        .map(it -> new Ratio(it.num(), it.den()))
        .filter(Ratio::isPositive)
        .findFirst()
        .orElse(otherwise);
  }

  @Override
  public void close() {
    avformat.avformat_close_input(context);
  }
}
