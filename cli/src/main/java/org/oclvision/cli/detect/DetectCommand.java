package org.oclvision.cli.detect;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.oclvision.Accelerator;
import org.oclvision.cli.frames.FrameOptions;
import org.oclvision.cli.frames.Frames;
import org.oclvision.cli.frames.Workers;
import org.oclvision.cli.support.Command;
import org.oclvision.cli.support.DeviceOptions;
import org.oclvision.cli.support.Inputs;
import org.oclvision.cli.support.OutputFiles;
import org.oclvision.cli.support.Terminal;
import org.oclvision.cli.support.TimingsOption;
import org.oclvision.cli.support.UsageException;
import org.oclvision.hog.HogDetector;
import org.oclvision.hog.HogGeometry.Extent;
import org.oclvision.hog.HogModel;
import org.oclvision.hog.HogSearch;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Detects objects in images and videos. */
@CommandLine.Command(
    name = "detect",
    description = "Finds people or other objects with HOG. Prints a JSON line per image or frame.")
public final class DetectCommand implements Command {
  @Parameters(paramLabel = "INPUT", description = "Images, videos or folders.")
  List<Path> inputs = new ArrayList<>();

  @Mixin DetectorOptions detectorOptions = new DetectorOptions();

  @Mixin HogOptions hogOptions = new HogOptions();

  @Mixin FrameOptions frameOptions = new FrameOptions();

  @Option(
      names = "--scoring-device",
      paramLabel = "DEVICE",
      description = "Scores on this second device, such as fpga. --binary is then for it alone.")
  @Nullable String scoringDevice;

  @Mixin TimingsOption timings = new TimingsOption();

  @Mixin DeviceOptions deviceOptions = new DeviceOptions();

  @Override
  public void run(Terminal terminal) {
    frameOptions.check(!inputs.isEmpty());
    HogSearch search = UsageException.checking(hogOptions::search);
    HogModel model = UsageException.checking(detectorOptions::model);
    List<Path> files = Inputs.imagesAndVideos(inputs, terminal);

    OutputFiles names = new OutputFiles(files).alsoReading(List.of(detectorOptions.file()));
    Frames frames = new Frames(terminal, frameOptions, files, names);
    DeviceOptions devices = deviceOptions.forFrames(timings.isWanted());
    try (Accelerator scoring =
            scoringDevice == null ? null : devices.openScoring(terminal, scoringDevice);
        Workers<HogDetector> workers = open(terminal, devices, scoring, model)) {
      Extent window = model.geometry().window();
      frames.run(
          "Detecting", workers, new DetectionJob(terminal, window, search, timings, scoring));
    }
  }

  private static Workers<HogDetector> open(
      Terminal terminal, DeviceOptions devices, @Nullable Accelerator scoring, HogModel model) {
    if (scoring == null) {
      return Workers.open(devices, terminal, device -> HogDetector.create(device, model));
    }
    return Workers.on(
        devices.openWithoutBinaries(terminal, options -> options),
        devices,
        device -> UsageException.checking(() -> HogDetector.create(device, scoring, model)));
  }
}
