package org.oclvision.cli.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.bytedeco.ffmpeg.global.avcodec.AV_PKT_FLAG_CORRUPT;
import static org.bytedeco.ffmpeg.global.avutil.AVERROR_EAGAIN;
import static org.bytedeco.ffmpeg.global.avutil.AVERROR_EOF;
import static org.bytedeco.ffmpeg.global.avutil.AVMEDIA_TYPE_VIDEO;
import static org.bytedeco.ffmpeg.global.avutil.AV_LOG_QUIET;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.ObjLongConsumer;
import org.bytedeco.ffmpeg.avcodec.AVCodec;
import org.bytedeco.ffmpeg.avcodec.AVCodecContext;
import org.bytedeco.ffmpeg.avcodec.AVPacket;
import org.bytedeco.ffmpeg.avformat.AVFormatContext;
import org.bytedeco.ffmpeg.avformat.AVStream;
import org.bytedeco.ffmpeg.avutil.AVDictionary;
import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.bytedeco.ffmpeg.global.avcodec;
import org.bytedeco.ffmpeg.global.avformat;
import org.bytedeco.ffmpeg.global.avutil;
import org.bytedeco.javacpp.BytePointer;
import org.jspecify.annotations.Nullable;
import org.oclvision.BadFileException;
import org.oclvision.HostImage;

/** Decodes a video file with FFmpeg. For one thread. */
public final class Video implements AutoCloseable {
  private final Path file;
  private final AVFormatContext container = new AVFormatContext(null);
  private final AVPacket packet = avcodec.av_packet_alloc();
  private final AVFrame frame = avutil.av_frame_alloc();
  private final VideoFrames converter = new VideoFrames();
  private AVCodecContext decoder = new AVCodecContext(null);
  private int streamIndex;
  private long delivered;
  private long damaged;

  private Video(Path file) {
    this.file = file;
  }

  /** Opens the file's main video stream. */
  public static Video open(Path file) {
    try {
      if (Files.size(file) == 0 && Files.isRegularFile(file)) {
        throw new BadFileException(file, "the file is empty");
      }
    } catch (IOException e) {
      throw new BadFileException(file, e);
    }
    avutil.av_log_set_level(AV_LOG_QUIET);
    Video video = new Video(file);
    try {
      video.openDecoder();
      return video;
    } catch (RuntimeException e) {
      video.close();
      throw e;
    }
  }

  private void openDecoder() {
    String unreadable = "it is not a video, or it is cut off";
    // Without the prefix, FFmpeg takes a name with a colon for an address.
    try (BytePointer name = new BytePointer("file:" + file, UTF_8)) {
      check(avformat.avformat_open_input(container, name, null, (AVDictionary) null), unreadable);
    }
    check(avformat.avformat_find_stream_info(container, (AVDictionary) null), unreadable);
    AVCodec codec = new AVCodec(null);
    streamIndex = avformat.av_find_best_stream(container, AVMEDIA_TYPE_VIDEO, -1, -1, codec, 0);
    check(streamIndex, "it holds no video that can be decoded");
    decoder = avcodec.avcodec_alloc_context3(codec);
    check(avcodec.avcodec_parameters_to_context(decoder, stream().codecpar()), unreadable);
    check(avcodec.avcodec_open2(decoder, codec, (AVDictionary) null), unreadable);
  }

  /** What the file says; zero if it does not. */
  public long frameCount() {
    return stream().nb_frames();
  }

  /**
   * Hands over each frame as upright 8-bit BGR, with its number from 0. A damaged frame is left
   * out, and keeps its number.
   *
   * @throws BadFileException after the last good frame, if the file is damaged or cut off
   */
  public void forEachFrame(ObjLongConsumer<HostImage> consumer) {
    double lastSecond = 0;
    int status;
    while ((status = avformat.av_read_frame(container, packet)) >= 0) {
      try {
        double tick = avutil.av_q2d(container.streams(packet.stream_index()).time_base());
        lastSecond = Math.max(lastSecond, (packet.pts() + packet.duration()) * tick);
        // An empty packet would tell the decoder that the video has ended.
        if (packet.stream_index() == streamIndex && packet.size() > 0) {
          decode(packet, consumer);
        }
      } finally {
        avcodec.av_packet_unref(packet);
      }
    }
    decode(null, consumer);
    if (status != AVERROR_EOF || damaged > 0 || delivered == 0 || endsEarly(lastSecond)) {
      throw new BadFileException(
          file, "the video is cut off or damaged; " + delivered + " of its frames could be read");
    }
  }

  /** Without a packet, takes the frames that the decoder still holds. */
  private void decode(@Nullable AVPacket data, ObjLongConsumer<HostImage> consumer) {
    if ((data != null && (data.flags() & AV_PKT_FLAG_CORRUPT) != 0)
        || avcodec.avcodec_send_packet(decoder, data) < 0) {
      damaged++;
      return;
    }
    int status;
    while ((status = avcodec.avcodec_receive_frame(decoder, frame)) >= 0) {
      if (frame.decode_error_flags() != 0) {
        damaged++;
      } else {
        consumer.accept(converter.toImage(frame), delivered + damaged);
        delivered++;
      }
    }
    if (status != AVERROR_EAGAIN() && status != AVERROR_EOF) {
      damaged++;
    }
  }

  /** FFmpeg reports a file that was cut between two frames as a whole one. */
  private boolean endsEarly(double lastSecond) {
    if (container.iformat().name().getString().startsWith("matroska")) {
      // Its index comes last, and is lost; its duration comes first.
      return container.duration_estimation_method() == avformat.AVFMT_DURATION_FROM_STREAM
          && lastSecond + 1 < (double) container.duration() / avutil.AV_TIME_BASE;
    }
    int entries = avformat.avformat_index_get_entries_count(stream());
    long bytes = avformat.avio_size(container.pb());
    return entries > 0
        && bytes > 0
        && avformat.avformat_index_get_entry(stream(), entries - 1).pos() >= bytes;
  }

  private AVStream stream() {
    return container.streams(streamIndex);
  }

  private void check(int status, String problem) {
    if (status < 0) {
      byte[] text = new byte[256];
      avutil.av_strerror(status, text, text.length);
      throw new BadFileException(file, problem + " (" + new String(text, UTF_8).trim() + ")");
    }
  }

  @Override
  public void close() {
    converter.close();
    avutil.av_frame_free(frame);
    avcodec.av_packet_free(packet);
    avcodec.avcodec_free_context(decoder);
    avformat.avformat_close_input(container);
  }
}
