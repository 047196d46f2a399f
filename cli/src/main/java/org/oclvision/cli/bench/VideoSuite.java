package org.oclvision.cli.bench;

import java.io.StringWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import me.tongfei.progressbar.ProgressBar;
import org.jspecify.annotations.Nullable;
import org.oclvision.Accelerator;
import org.oclvision.DeviceKind;
import org.oclvision.HostImage;
import org.oclvision.PixelImage;
import org.oclvision.cli.detect.DetectionJob;
import org.oclvision.cli.frames.Frame;
import org.oclvision.cli.frames.FrameOptions;
import org.oclvision.cli.frames.Frames;
import org.oclvision.cli.frames.Workers;
import org.oclvision.cli.scenes.Grain;
import org.oclvision.cli.scenes.StreetScene;
import org.oclvision.cli.support.DeviceOptions;
import org.oclvision.cli.support.OutputFiles;
import org.oclvision.cli.support.Terminal;
import org.oclvision.cli.support.TimingsOption;
import org.oclvision.cli.support.Units;
import org.oclvision.cli.support.UsageException;
import org.oclvision.cli.video.Clip;
import org.oclvision.cli.video.Clip.Ratio;
import org.oclvision.cli.video.VideoDecoder;
import org.oclvision.cli.video.VideoEncoder;
import org.oclvision.cli.video.VideoFrame;
import org.oclvision.hog.HogDetector;
import org.oclvision.hog.HogModel;
import org.oclvision.hog.HogSearch;
import picocli.CommandLine.Option;

/** The detect command on a video file, beside decoding that file and doing nothing with it. */
final class VideoSuite implements Suite {
  private static final int WIDTH = 1920;
  private static final int HEIGHT = 1080;
  private static final int RATE = 30;
  private static final int PAN = 256;
  private static final int CHECKED_FRAMES = 8;
  private static final HogModel MODEL = HogModel.people();

  @Option(names = "--video", paramLabel = "FILE", description = "video: replaces the drawn clip.")
  @Nullable Path given;

  @Option(
      names = "--video-frames",
      paramLabel = "N",
      description = "video: the drawn clip's length. Default: 900 on a GPU, or else 30.")
  @Nullable Integer length;

  @Override
  public String name() {
    return "video";
  }

  @Override
  public Stream<Path> inputFiles() {
    return Stream.ofNullable(given);
  }

  @Override
  public void run(Bench bench) {
    if (length != null && length < 1) {
      throw new UsageException("--video-frames must be at least 1, not " + length);
    }
    DeviceOptions devices = bench.devices.forFrames(false);
    try (Accelerator accelerator = devices.open()) {
      int usual = accelerator.device().kind() == DeviceKind.CPU ? RATE : 30 * RATE;
      Path file = given != null ? given : film(bench.terminal, length == null ? usual : length);
      measure(bench, devices, accelerator, file);
    }
  }

  /** A hand-held camera's pan over the grainy scene, so that every block changes in every frame. */
  private static Path film(Terminal terminal, int frames) {
    Path file = OutputFiles.temporary(".mp4");
    HostImage scene = StreetScene.draw(WIDTH + PAN, HEIGHT + PAN / 8);
    Clip clip = new Clip(new Ratio(1, RATE), new Ratio(RATE, 1), frames);
    Grain grain = new Grain(WIDTH, HEIGHT);
    try (VideoEncoder encoder = VideoEncoder.create(file, clip);
        ProgressBar bar = terminal.progress("Filming", frames)) {
      for (int frame = 0; frame < frames; frame++) {
        int x = (int) (PAN / 2.0 * (1 - Math.cos(frame / 40.0)));
        int y = (int) (PAN / 16.0 * (1 - Math.cos(frame / 7.0)));
        HostImage picture = grain.addTo(scene.region(x, y, WIDTH, HEIGHT));
        encoder.write(picture, new Clip.Showing(frame, 1, new Ratio(1, 1)));
        bar.step();
      }
    }
    return file;
  }

  private static void measure(Bench bench, DeviceOptions devices, Accelerator gpu, Path file) {
    int frames = decode(file);
    StringWriter printed = new StringWriter();
    HogDetector detector = HogDetector.create(gpu, MODEL);
    Workers<HogDetector> workers = Workers.on(gpu, devices, same -> detector);
    Timing alone = bench.stopwatch.time(() -> decode(file)).each(frames);
    Timing detecting = bench.stopwatch.time(() -> detect(file, workers, printed)).each(frames);

    try (VideoDecoder decoder = VideoDecoder.open(file);
        VideoFrame first = decoder.next()) {
      PixelImage image = Objects.requireNonNull(first).image();
      String title = "Detection in a video of %s frames of %sx%s, per frame";
      Section section =
          new Section(
              title.formatted(frames, image.width(), image.height()), gpu.device().toString());
      section.rival("decoding alone", alone);
      section.ours("oclvision detect", detecting);
      section.stagesMs().putAll(bench.stopwatch.stages(gpu, () -> detector.detect(image)));
      section.facts().put("Frames a second", rates(alone, detecting));
      section.facts().put("The video", Units.bytes(file.toFile().length() / frames) + " a frame");
      check(section, file, gpu, detector, printed.toString().lines().toList(), frames);
      bench.report(section);
    }
  }

  private static String rates(Timing alone, Timing detecting) {
    return "decoding alone %s, detect %s, which is %s%%"
        .formatted(
            Units.rounded(1000 / alone.medianMs()),
            Units.rounded(1000 / detecting.medianMs()),
            Units.rounded(100 * alone.medianMs() / detecting.medianMs()));
  }

  private static int decode(Path file) {
    int frames = 0;
    try (VideoDecoder decoder = VideoDecoder.open(file)) {
      for (VideoFrame frame; (frame = decoder.next()) != null; frames++) {
        frame.close();
      }
    }
    return frames;
  }

  /** All that the command does once its device is open. */
  private static void detect(Path file, Workers<HogDetector> workers, StringWriter printed) {
    printed.getBuffer().setLength(0);
    Terminal terminal = new Terminal(printed, Writer.nullWriter(), 0);
    new Frames(terminal, new FrameOptions(), List.of(file), new OutputFiles(List.of(file)))
        .run("Detecting", workers, job(terminal));
  }

  private static DetectionJob job(Terminal terminal) {
    return new DetectionJob(
        terminal, MODEL.geometry().window(), HogSearch.defaults(), new TimingsOption(), null);
  }

  private static void check(
      Section section,
      Path file,
      Accelerator gpu,
      HogDetector detector,
      List<String> lines,
      int frames) {
    StringWriter expected = new StringWriter();
    DetectionJob job = job(new Terminal(expected, Writer.nullWriter(), 0));
    try (VideoDecoder decoder = VideoDecoder.open(file)) {
      for (int i = 0; i < Math.min(frames, CHECKED_FRAMES); i++) {
        try (VideoFrame video = Objects.requireNonNull(decoder.next())) {
          PixelImage image = video.image();
          HostImage onHost = HostImage.allocate(image.width(), image.height(), image.format());
          image.copyTo(onHost);
          Frame frame = new Frame(file, onHost, video);
          job.report(frame, job.analyze(gpu, detector, frame), null);
        }
      }
    }
    List<String> first = expected.toString().lines().toList();
    boolean same = lines.size() == frames && lines.subList(0, first.size()).equals(first);
    section.check(
        same,
        "%s lines for %s frames; the first %s %s those of frames converted on the host"
            .formatted(lines.size(), frames, first.size(), same ? "equal" : "are not all"));
  }
}
