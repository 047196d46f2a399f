package org.oclvision.cli.pose;

import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.oclvision.cli.support.NetFiles;
import org.oclvision.cli.support.NetPrecision;
import org.oclvision.cli.support.UsageException;
import org.oclvision.pose.BodyLayout;
import picocli.CommandLine.Option;

/** The options that name a model: by its files, or by its place in an OpenPose installation. */
final class ModelOptions {
  /** OpenPose's models, as its flag names them and as its folder holds them. */
  enum Known {
    BODY_25(BodyLayout.BODY_25, "body_25", "pose_deploy", 584_000),
    COCO(BodyLayout.COCO, "coco", "pose_deploy_linevec", 440_000),
    MPI(BodyLayout.MPI, "mpi", "pose_deploy_linevec", 160_000),
    MPI_4_LAYERS(BodyLayout.MPI, "mpi", "pose_deploy_linevec_faster_4_stages", 160_000);

    private final BodyLayout layout;
    private final String prototxt;
    private final String caffemodel;

    Known(BodyLayout layout, String folder, String prototxt, int iterations) {
      this.layout = layout;
      this.prototxt = "pose/" + folder + "/" + prototxt + ".prototxt";
      this.caffemodel = "pose/" + folder + "/pose_iter_" + iterations + ".caffemodel";
    }
  }

  @Option(names = "--model", paramLabel = "FILE", description = "An .onnx or a .caffemodel file.")
  @Nullable Path model;

  @Option(names = "--prototxt", paramLabel = "FILE", description = "The layers of a .caffemodel.")
  @Nullable Path prototxt;

  @Option(
      names = {"--model-folder", "--model_folder"},
      paramLabel = "DIR",
      description = "OpenPose's folder of models, in place of --model. Default: models.")
  @Nullable Path folder;

  @Option(
      names = {"--model-pose", "--model_pose"},
      paramLabel = "NAME",
      description = "Which of them: BODY_25 (the default), COCO, MPI or MPI_4_layers.")
  @Nullable Known known;

  @Option(
      names = {"--prototxt-path", "--prototxt_path"},
      converter = FlagValues.OptionalPath.class,
      paramLabel = "FILE",
      description = "Another .prototxt, relative to that folder.")
  @Nullable Path prototxtInFolder;

  @Option(
      names = {"--caffemodel-path", "--caffemodel_path"},
      converter = FlagValues.OptionalPath.class,
      paramLabel = "FILE",
      description = "Another .caffemodel, relative to that folder.")
  @Nullable Path caffemodelInFolder;

  @Option(names = "--precision", paramLabel = "NAME", description = "fp32 (the default) or fp16.")
  NetPrecision precision = NetPrecision.FP32;

  NetFiles files() {
    if (model != null) {
      if (folder != null || prototxtInFolder != null || caffemodelInFolder != null) {
        throw new UsageException("give either --model or OpenPose's folder and paths, not both");
      }
      return new NetFiles(model, prototxt);
    }
    if (prototxt != null) {
      throw new UsageException("--prototxt needs --model, which names the weights");
    }
    Path root = Objects.requireNonNullElse(folder, Path.of("models"));
    Known chosen = Objects.requireNonNullElse(known, Known.BODY_25);
    return new NetFiles(
        root.resolve(Objects.requireNonNullElse(caffemodelInFolder, Path.of(chosen.caffemodel))),
        root.resolve(Objects.requireNonNullElse(prototxtInFolder, Path.of(chosen.prototxt))));
  }

  /** A script that names a layout will read the results as that layout. */
  void requireLayout(BodyLayout layout) {
    if (known != null && known.layout != layout) {
      throw new UsageException(
          "--model_pose is " + known + ", but the model's layout is " + layout);
    }
  }
}
