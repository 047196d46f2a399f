package org.oclvision.cli.register;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import me.tongfei.progressbar.ProgressBar;
import org.oclvision.Accelerator;
import org.oclvision.HostImage;
import org.oclvision.cli.support.Command;
import org.oclvision.cli.support.DeviceOptions;
import org.oclvision.cli.support.Json;
import org.oclvision.cli.support.SampleValues;
import org.oclvision.cli.support.Terminal;
import org.oclvision.cli.support.TimingsOption;
import org.oclvision.cli.support.UsageException;
import org.oclvision.depth.Calibration;
import org.oclvision.depth.FrameSize;
import org.oclvision.depth.RegistrationOptions;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Registers depth frames from files. */
@CommandLine.Command(
    name = "register",
    description = "Shows depth frames as the colour camera sees them. Prints a JSON line for each.")
public final class RegisterCommand implements Command {
  @Parameters(
      paramLabel = "DEPTH",
      arity = "1..*",
      description = "16-bit or float images, or folders of them.")
  List<Path> inputs = new ArrayList<>();

  @Mixin CalibrationOptions calibrationOptions = new CalibrationOptions();

  @Mixin FileOptions fileOptions = new FileOptions();

  @Mixin DepthOptions depthOptions = new DepthOptions();

  @Mixin TimingsOption timings = new TimingsOption();

  @Mixin DeviceOptions deviceOptions = new DeviceOptions();

  private record Line(String file, String output, int width, int height, long validPixels) {}

  @Override
  public void run(Terminal terminal) {
    RegistrationOptions options = UsageException.checking(depthOptions::build);
    List<Path> frames = DepthFrames.in(inputs, terminal);
    FrameFiles files = new FrameFiles(fileOptions, frames, terminal);
    if (frames.isEmpty()) {
      return;
    }
    Calibration calibration =
        calibrationOptions.read(() -> FrameSize.of(Registrar.readDepth(frames.get(0))));
    try (Accelerator accelerator = deviceOptions.open(terminal);
        Registrar registrar =
            new Registrar(
                accelerator,
                calibration,
                options,
                depthOptions.undistortsColor(),
                fileOptions.emptyLabel);
        ProgressBar bar = terminal.progress("Registering", frames.size())) {
      for (Path frame : frames) {
        terminal.attempt(
            frame,
            () ->
                report(
                    terminal,
                    frame,
                    timings.around(
                        terminal,
                        accelerator,
                        frame.toString(),
                        () -> registrar.run(frame, files))));
        bar.step();
      }
    }
  }

  private static void report(Terminal terminal, Path frame, Registrar.Result result) {
    HostImage registered = result.registered();
    float[] depths = SampleValues.of(registered);
    long valid = IntStream.range(0, depths.length).filter(i -> depths[i] > 0).count();
    terminal.result(
        Json.line(
            new Line(
                frame.toString(),
                result.file().toString(),
                registered.width(),
                registered.height(),
                valid)));
    if (valid == 0) {
      terminal.note(
          frame + " gives no depth in the colour camera's view; check its unit and range");
    }
  }
}
