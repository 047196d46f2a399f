package org.oclvision.cli.pose;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.oclvision.Accelerator;
import org.oclvision.cli.support.Command;
import org.oclvision.cli.support.DeviceOptions;
import org.oclvision.cli.support.Frames;
import org.oclvision.cli.support.Inputs;
import org.oclvision.cli.support.OutputFiles;
import org.oclvision.cli.support.PoseModelFiles;
import org.oclvision.cli.support.Terminal;
import org.oclvision.cli.support.TimingsOption;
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
    Frames.Range range = inputs.range();
    PoseModelFiles modelFiles = models.files();
    List<Path> files = inputs.list(terminal);
    NetworkModel model = modelFiles.read();
    try (Accelerator accelerator = deviceOptions.open(terminal);
        PoseEstimator estimator =
            PoseEstimator.create(accelerator, model, models.precision.value())) {
      models.requireLayout(estimator.layout());
      pictures.check(estimator.layout());
      boolean heatmaps = outputs.wantsPictures() && pictures.needsHeatmaps(estimator.layout());
      PoseOptions forImages = options.toBuilder().heatmaps(heatmaps).build();
      // Frames are all of one size, so OpenPose sets no limit for them.
      PoseOptions forVideos = forImages.toBuilder().aspectLimit(0).build();
      OutputFiles names =
          new OutputFiles(Stream.concat(files.stream(), modelFiles.all().stream()).toList());
      Results results = new Results(terminal, outputs, pictures, names, files);
      Frames frames = new Frames(terminal, files, outputs.drawFolder);
      frames.forEach(
          "Estimating",
          range,
          frame -> {
            PoseOptions chosen = Inputs.isVideo(frame.file()) ? forVideos : forImages;
            results.add(
                frame,
                timings.around(
                    terminal,
                    accelerator,
                    frame.label(),
                    () -> estimator.analyze(frame.image(), chosen)));
          });
      results.finish();
    }
  }
}
