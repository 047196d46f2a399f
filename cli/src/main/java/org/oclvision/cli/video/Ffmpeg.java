package org.oclvision.cli.video;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import org.bytedeco.ffmpeg.global.avutil;
import org.bytedeco.javacpp.BytePointer;
import org.oclvision.BadFileException;

/** What decoding and encoding share. */
final class Ffmpeg {
  /** FFmpeg advises against more threads than this for one stream. */
  private static final int MAX_THREADS = 16;

  private Ffmpeg() {}

  static void silence() {
    avutil.av_log_set_level(avutil.AV_LOG_QUIET);
  }

  /** Counted by Java, which unlike FFmpeg knows a container's share of the cores. */
  static int threads() {
    int cores = Runtime.getRuntime().availableProcessors();
    return cores == 1 ? 1 : Math.min(MAX_THREADS, cores + 1);
  }

  /** Without the prefix, FFmpeg takes a name with a colon for an address. */
  static BytePointer nameOf(Path file) {
    return new BytePointer("file:" + file, UTF_8);
  }

  static int check(int status, Path file, String problem) {
    if (status < 0) {
      throw new BadFileException(file, problem + " (" + describe(status) + ")");
    }
    return status;
  }

  static String describe(int status) {
    byte[] text = new byte[256];
    avutil.av_strerror(status, text, text.length);
    return new String(text, UTF_8).trim();
  }
}
