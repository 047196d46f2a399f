package org.oclvision.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.oclvision.Accelerator;
import org.oclvision.cli.support.Command;
import org.oclvision.cli.support.DetectionPicture;
import org.oclvision.cli.support.DeviceOptions;
import org.oclvision.cli.support.Frames;
import org.oclvision.cli.support.Frames.Frame;
import org.oclvision.cli.support.Json;
import org.oclvision.cli.support.Terminal;
import org.oclvision.cli.support.TimingsOption;
import org.oclvision.cli.support.UsageException;
import org.oclvision.hog.Detection;
import org.oclvision.hog.HogDetector;
import org.oclvision.hog.HogGeometry.Extent;
import org.oclvision.hog.HogModel;
import org.oclvision.hog.HogSearch;
import org.oclvision.opencv.ImageFiles;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@CommandLine.Command(
    name = "detect",
    description = "Finds people or other objects with HOG. Prints a JSON line per image or frame.")
final class DetectCommand implements Command {
  @Parameters(paramLabel = "INPUT", arity = "1..*", description = "Images, videos or folders.")
  List<Path> inputs = new ArrayList<>();

  @Mixin DetectorOptions detectorOptions = new DetectorOptions();

  @Mixin HogOptions hogOptions = new HogOptions();

  @Option(names = "--draw", paramLabel = "DIR", description = "Saves pictures with the boxes.")
  @Nullable Path drawFolder;

  @Option(
      names = "--scoring-device",
      paramLabel = "DEVICE",
      description = "Scores on this second device, such as fpga. --binary is then for it alone.")
  @Nullable String scoringDevice;

  @Mixin TimingsOption timings = new TimingsOption();

  @Mixin DeviceOptions deviceOptions = new DeviceOptions();

  private record Line(String file, long frame, List<Box> detections) {}

  private record Box(int x, int y, int width, int height, float score) {
    Box(Detection found) {
      this(found.x(), found.y(), found.width(), found.height(), (float) found.score());
    }
  }

  @Override
  public void run(Terminal terminal) {
    HogSearch search = UsageException.checking(hogOptions::search);
    HogModel model = UsageException.checking(detectorOptions::model);
    Frames frames = new Frames(terminal, inputs, drawFolder);
    try (Accelerator accelerator =
            scoringDevice == null
                ? deviceOptions.open(terminal)
                : deviceOptions.openWithoutBinaries(terminal);
        Accelerator scoring =
            scoringDevice == null ? null : deviceOptions.openScoring(terminal, scoringDevice);
        HogDetector detector =
            scoring == null
                ? HogDetector.create(accelerator, model)
                : UsageException.checking(() -> HogDetector.create(accelerator, scoring, model))) {
      frames.forEach(
          "Detecting",
          frame -> {
            Supplier<List<Detection>> detect = () -> detector.detect(frame.image(), search);
            List<Detection> found =
                timings.around(
                    terminal,
                    accelerator,
                    frame.label(),
                    scoring == null
                        ? detect
                        : () ->
                            timings.around(terminal, scoring, frame.label() + ", scoring", detect));
            report(terminal, frame, found);
            noteIfTooSmall(terminal, frame, found, model);
          });
    }
  }

  private static void report(Terminal terminal, Frame frame, List<Detection> found) {
    List<Box> boxes = found.stream().map(Box::new).toList();
    terminal.result(Json.line(new Line(frame.file().toString(), frame.index(), boxes)));
    if (frame.drawing() != null) {
      ImageFiles.write(frame.drawing(), DetectionPicture.draw(frame.image(), found));
    }
  }

  private static void noteIfTooSmall(
      Terminal terminal, Frame frame, List<Detection> found, HogModel model) {
    Extent window = model.geometry().window();
    if (found.isEmpty()
        && frame.index() == 0
        && (frame.image().width() < window.width() || frame.image().height() < window.height())) {
      terminal.note(frame.file() + " is smaller than the detector's " + window + " window");
    }
  }
}
