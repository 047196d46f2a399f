package org.oclvision.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.oclvision.HostImage;
import org.oclvision.cli.video.Clip;
import org.oclvision.cli.video.Clip.Ratio;
import org.oclvision.cli.video.VideoDecoder;
import org.oclvision.cli.video.VideoEncoder;
import org.oclvision.cli.video.VideoFrame;

/** Writes small videos, and reads them back. */
final class TestVideos {
  /** A frame as BGR, and when it is shown. */
  record Shot(long millis, HostImage image) {}

  private TestVideos() {}

  static Path write(Path file, IntFunction<HostImage> pictures, long... millis) {
    Clip clip = new Clip(new Ratio(1, 1000), new Ratio(25, 1), millis.length);
    try (VideoEncoder encoder = VideoEncoder.create(file, clip)) {
      for (int i = 0; i < millis.length; i++) {
        encoder.write(pictures.apply(i), new Clip.Showing(millis[i], 40, new Ratio(1, 1)));
      }
    }
    return file;
  }

  /** Fails if the video is damaged. */
  static List<Shot> read(Path file) {
    List<Shot> shots = new ArrayList<>();
    try (VideoDecoder decoder = VideoDecoder.open(file)) {
      for (VideoFrame frame; (frame = decoder.next()) != null; frame.close()) {
        var image = frame.image();
        HostImage copy = HostImage.allocate(image.width(), image.height(), image.format());
        image.copyTo(copy);
        Ratio tick = frame.clip().tick();
        double millis = 1000.0 * frame.showing().start() * tick.numerator() / tick.denominator();
        shots.add(new Shot(Math.round(millis), copy));
      }
    }
    return shots;
  }
}
