package org.oclvision.cli.pose;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.oclvision.Accelerator;
import org.oclvision.cli.frames.FrameOptions;
import org.oclvision.cli.frames.Frames;
import org.oclvision.cli.frames.Workers;
import org.oclvision.cli.support.Command;
import org.oclvision.cli.support.DeviceOptions;
import org.oclvision.cli.support.NetFiles;
import org.oclvision.cli.support.OutputFiles;
import org.oclvision.cli.support.Terminal;
import org.oclvision.cli.support.TimingsOption;
import org.oclvision.cli.video.Camera;
import org.oclvision.net.NetworkModel;
import org.oclvision.pose.PoseEstimator;
import org.oclvision.pose.PoseOptions;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** Estimates poses in images and videos. */
@CommandLine.Command(
    name = "pose",
    description = "Finds people's skeletons. Prints a JSON line per image or frame.")
public final class PoseCommand implements Command {
  @Mixin InputOptions inputs = new InputOptions();
  @Mixin FrameOptions frameOptions = new FrameOptions();
  @Mixin ModelOptions models = new ModelOptions();
  @Mixin SearchOptions search = new SearchOptions();
  @Mixin OutputOptions outputs = new OutputOptions();
  @Mixin PictureOptions pictures = new PictureOptions();
  @Mixin TimingsOption timings = new TimingsOption();
  @Mixin DeviceOptions deviceOptions = new DeviceOptions();

  private CommandSpec command = CommandSpec.create();

  @Spec
  void addLackingFlags(CommandSpec command) {
    this.command = command;
    LackingFlags.addTo(command);
  }

  @Override
  public void run(Terminal terminal) {
    LackingFlags.refuseGiven(command);
    PoseOptions options = search.build();
    frameOptions.check(inputs.namesFiles());
    NetFiles modelFiles = models.files();
    List<Path> files = inputs.list(terminal);
    NetworkModel model = modelFiles.readForPose();
    DeviceOptions devices = deviceOptions.forFrames(timings.isWanted());
    try (Workers<PoseEstimator> workers =
        Workers.open(devices, terminal, device -> checkedEstimator(device, model))) {
      OutputFiles names = new OutputFiles(files).alsoReading(modelFiles.all());
      Frames frames = new Frames(terminal, frameOptions, files, names);
      Stream<Path> camera = frameOptions.camera().stream().map(it -> Camera.LABEL);
      List<Path> sources = Stream.concat(files.stream(), camera).toList();
      Results results = new Results(terminal, outputs, names, sources);
      boolean drawing = frameOptions.wantsPictures();
      frames.run(
          "Estimating",
          workers,
          new PoseJob(terminal, options, timings, pictures, drawing, results));
    }
  }

  private PoseEstimator checkedEstimator(Accelerator accelerator, NetworkModel model) {
    PoseEstimator estimator = PoseEstimator.create(accelerator, model, models.precision.value());
    models.requireLayout(estimator.layout());
    pictures.check(estimator.layout());
    return estimator;
  }
}
