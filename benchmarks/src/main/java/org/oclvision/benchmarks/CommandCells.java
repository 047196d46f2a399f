package org.oclvision.benchmarks;

import static java.util.Objects.requireNonNull;
import static org.bytedeco.opencv.global.opencv_imgcodecs.imread;
import static org.bytedeco.opencv.global.opencv_imgcodecs.imwrite;
import static org.oclvision.benchmarks.Scenes.HD;
import static org.oclvision.benchmarks.Way.COMMAND;

import com.google.gson.JsonParser;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.bytedeco.opencv.opencv_core.Mat;
import org.oclvision.HostImage;
import org.oclvision.cli.Main;
import org.oclvision.cli.bench.OpenCvHog;
import org.oclvision.cli.bench.OpenCvHog.Search;
import org.oclvision.cli.bench.OpenCvNet;
import org.oclvision.cli.bench.OpenCvRotator;
import org.oclvision.cli.infer.NpyFiles;
import org.oclvision.cli.scenes.RoomScene;
import org.oclvision.cli.support.NetFiles;
import org.oclvision.cli.support.Terminal;
import org.oclvision.depth.Calibration;
import org.oclvision.depth.DepthRegistration;
import org.oclvision.hog.HogModel;
import org.oclvision.net.graph.Constant;
import org.oclvision.opencv.ImageFiles;
import org.oclvision.warp.Interpolation;

/**
 * Whole commands, from files to files, in this JVM. Each run opens the device and loads its
 * programs and model, and the rival reads, sets up and writes as much.
 */
final class CommandCells {
  private CommandCells() {}

  static void addTo(Matrix matrix) {
    matrix.add("cli.detect", "jpg", Load.of(HD), detect()).through(COMMAND);
    matrix.add("cli.warp", "jpg", Load.of(HD), warp()).through(COMMAND);
    matrix
        .add(
            "cli.register",
            "png",
            Load.of(HD),
            Job.checkingItself((scope, cell) -> register(scope)))
        .through(COMMAND);
    matrix
        .add("cli.infer", "mobilenet-v2", Load.of(NetCells.CLASSIFIER_INPUT), infer())
        .through(COMMAND);
    matrix.add("cli.pose", "lightweight", Load.of(PoseCells.FRAME), pose()).through(COMMAND);
  }

  private static Job<Integer> detect() {
    Supplier<Path> photo = () -> Scenes.streetFile(HD, ".jpg");
    return new Job<Integer>(
            (scope, cell) ->
                command(scope, "detect", photo.get()).map(out -> lengthOf(out, "detections")),
            (found, reference, precision) -> Check.ofCounts(found, reference.get(), "boxes"))
        .beside(
            Rival.OPENCV_CPU,
            scope ->
                Work.returning(
                    () -> {
                      try (OpenCvHog hog = new OpenCvHog(HogModel.people());
                          Mat image = imread(photo.get().toString())) {
                        return hog.onCpu(image, Search.DEFAULT).size();
                      }
                    }));
  }

  private static Job<HostImage> warp() {
    Supplier<Path> photo = () -> Scenes.streetFile(HD, ".jpg");
    return new Job<HostImage>(
            (scope, cell) -> {
              Path saved = Scenes.temporary("ours.jpg");
              return command(
                      scope,
                      "warp",
                      photo.get(),
                      "-o",
                      saved,
                      "--rotate",
                      WarpCells.DEGREES,
                      "--interpolation",
                      "cubic")
                  .map(out -> ImageFiles.read(saved));
            },
            (found, reference, precision) ->
                Check.ofImages(found, reference.get(), 2 * WarpCells.TOLERANCE))
        .beside(
            Rival.OPENCV_CPU,
            scope -> {
              Path saved = Scenes.temporary("theirs.jpg");
              Runnable program =
                  () -> {
                    try (Mat image = imread(photo.get().toString());
                        Mat result = new Mat()) {
                      OpenCvRotator.rotate(image, WarpCells.DEGREES, Interpolation.CUBIC, result);
                      imwrite(saved.toString(), result);
                    }
                  };
              return Work.of(program, () -> ImageFiles.read(saved));
            });
  }

  private static Work<Check> register(Scope scope) {
    Path calibration = Scenes.testData("depth/calib/kinect2_196605135147");
    HostImage depth = DepthCells.frameOf(RoomScene.CAMERAS);
    Path frame = Scenes.file("depth.png", file -> ImageFiles.write(file, depth));
    Path saved = Scenes.temporary("registered.png");
    DepthRegistration library =
        scope.own(DepthRegistration.create(scope.helper(), Calibration.read(calibration)));
    return command(scope, "register", frame, "--calibration", calibration, "-o", saved)
        .map(out -> Check.ofImages(ImageFiles.read(saved), library.register(depth), 0));
  }

  private static Job<float[]> infer() {
    Model model = NetCells.MOBILENET;
    List<Integer> shape = NetCells.CLASSIFIER_INPUT;
    Job.Ours<float[]> ours =
        (scope, cell) -> {
          NetFiles files = model.files().get();
          Path input =
              Scenes.file(
                  "input.npy", file -> NpyFiles.write(file, shape, NetCells.noise(shape).floats()));
          Path saved = Scenes.temporary("output.npy");
          return command(
                  scope,
                  "infer",
                  "--model",
                  files.model(),
                  "--prototxt",
                  requireNonNull(files.prototxt()),
                  "--input",
                  input,
                  "-o",
                  saved)
              .map(out -> NpyFiles.read(saved).floats());
        };
    return new Job<>(ours, NetCells::check)
        .beside(Rival.OPENCV_CPU, scope -> NetCells.loadingInOpenCv(scope, model));
  }

  private static Job<Integer> pose() {
    Supplier<Path> photo = () -> Scenes.streetFile(PoseCells.FRAME, ".jpg");
    return new Job<Integer>(
            (scope, cell) -> {
              NetFiles files = PoseCells.lightweight();
              return command(
                      scope,
                      "pose",
                      photo.get(),
                      "--model",
                      files.model(),
                      "--prototxt",
                      requireNonNull(files.prototxt()))
                  .map(out -> lengthOf(out, "people"));
            },
            (found, reference, precision) ->
                Check.ofCounts(found, PoseCells.PEOPLE, "planted people"))
        .beside(
            Rival.OPENCV_CPU,
            scope -> {
              Constant input = NetCells.noise(NetCells.POSE_INPUT);
              return Work.withoutResult(
                  () -> {
                    imread(photo.get().toString()).close();
                    try (OpenCvNet net = NetCells.LIGHTWEIGHT.inOpenCv(scope, false)) {
                      net.forward(input);
                    }
                  });
            });
  }

  /** Its result is what the command printed. */
  private static Work<String> command(Scope scope, Object... arguments) {
    String[] words =
        Stream.concat(Stream.of(arguments), Stream.of("--device", scope.device().index()))
            .map(String::valueOf)
            .toArray(String[]::new);
    return Work.returning(
        () -> {
          StringWriter out = new StringWriter();
          StringWriter err = new StringWriter();
          if (Main.run(new Terminal(out, err, 0), words) != 0) {
            throw new IllegalStateException(err.toString());
          }
          return out.toString();
        });
  }

  private static int lengthOf(String json, String member) {
    return JsonParser.parseString(json).getAsJsonObject().getAsJsonArray(member).size();
  }
}
