package org.oclvision.benchmarks;

import static org.bytedeco.opencv.global.opencv_imgcodecs.imread;
import static org.bytedeco.opencv.global.opencv_imgcodecs.imwrite;
import static org.bytedeco.opencv.global.opencv_imgproc.FONT_HERSHEY_SIMPLEX;
import static org.bytedeco.opencv.global.opencv_imgproc.LINE_8;
import static org.bytedeco.opencv.global.opencv_imgproc.putText;
import static org.bytedeco.opencv.global.opencv_imgproc.rectangle;
import static org.oclvision.benchmarks.Scenes.EIGHT_K;
import static org.oclvision.benchmarks.Scenes.HD;
import static org.oclvision.benchmarks.Scenes.TINY;
import static org.oclvision.benchmarks.Scenes.VGA;
import static org.oclvision.benchmarks.Way.ARRAY;
import static org.oclvision.benchmarks.Way.BUFFERED_IMAGE;
import static org.oclvision.benchmarks.Way.BYTE_BUFFER;
import static org.oclvision.benchmarks.Way.DEVICE;
import static org.oclvision.benchmarks.Way.FILE;
import static org.oclvision.benchmarks.Way.MAT;
import static org.oclvision.benchmarks.Way.PINNED;
import static org.oclvision.benchmarks.Way.SUB_MAT;

import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.bytedeco.opencv.global.opencv_core;
import org.bytedeco.opencv.opencv_core.Mat;
import org.bytedeco.opencv.opencv_core.Point;
import org.bytedeco.opencv.opencv_core.Rect;
import org.bytedeco.opencv.opencv_core.Scalar;
import org.bytedeco.opencv.opencv_core.UMat;
import org.oclvision.Accelerator;
import org.oclvision.ComputeProgram;
import org.oclvision.HostImage;
import org.oclvision.PixelImage;
import org.oclvision.cli.bench.OpenCvDevice;
import org.oclvision.cli.support.KernelFiles;
import org.oclvision.cli.support.Size;
import org.oclvision.opencv.Drawing;
import org.oclvision.opencv.ImageFiles;
import org.oclvision.opencv.Mats;
import org.oclvision.tensor.PlanarTensor;

/** Transfers, image files, drawing and set-up. */
final class RuntimeCells {
  private static final String KERNEL = KernelFiles.read(RuntimeCells.class, "twice.cl");

  private RuntimeCells() {}

  static void addTo(Matrix matrix) {
    transfer(matrix, HD, true).through(ARRAY, BYTE_BUFFER, MAT, SUB_MAT, BUFFERED_IMAGE, PINNED);
    transfer(matrix, HD, false).through(ARRAY, MAT, SUB_MAT, PINNED);
    for (Size size : List.of(TINY, VGA, EIGHT_K)) {
      transfer(matrix, size, true).through(MAT);
      transfer(matrix, size, false).through(MAT);
    }
    addFloatTransfers(matrix);
    for (String kind : List.of("jpg", "png")) {
      addFiles(matrix, kind);
    }
    addDrawing(matrix);
    addSetUp(matrix);
  }

  private static Matrix.Entry transfer(Matrix matrix, Size size, boolean up) {
    Job.Ours<HostImage> ours =
        (scope, cell) -> {
          HostImage street = Scenes.street(size);
          HostImage blank = Scenes.blank(size, street.format());
          Supplier<PixelImage> from = (up ? cell.way() : DEVICE).hold(scope, street);
          Supplier<PixelImage> to = (up ? DEVICE : cell.way()).hold(scope, blank);
          return Work.of(
              scope.finishing(() -> from.get().copyTo(to.get())), () -> Scenes.copyOf(to.get()));
        };
    Job<HostImage> job =
        new Job<>(
                ours,
                (found, reference, precision) -> Check.ofImages(found, Scenes.street(size), 0))
            .beside(Rival.OPENCV_OPENCL, scope -> openCvTransfer(scope, Scenes.street(size), up));
    return matrix.add("image.copyTo", up ? "upload" : "download", Load.of(size), job);
  }

  private static <R> Work<R> openCvTransfer(Scope scope, HostImage image, boolean up) {
    OpenCvDevice.use(scope.device());
    Mat host = scope.own(Mats.copyOf(image));
    UMat resident = OpenCvStep.upload(scope, image);
    Runnable copy = up ? () -> host.copyTo(resident) : () -> resident.copyTo(host);
    return Work.withoutResult(
        () -> {
          copy.run();
          opencv_core.finish();
        });
  }

  private static void addFloatTransfers(Matrix matrix) {
    for (boolean up : List.of(true, false)) {
      Job.Ours<float[]> ours =
          (scope, cell) -> {
            float[] values = TensorCells.values(VGA);
            float[] results = new float[values.length];
            PlanarTensor tensor =
                scope.own(
                    PlanarTensor.upload(
                        scope.gpu(), TensorCells.shapeOf(VGA), up ? results : values));
            return up
                ? Work.of(scope.finishing(() -> tensor.write(values)), tensor::toArray)
                : Work.of(() -> tensor.read(results), () -> results);
          };
      Job<float[]> job =
          new Job<>(
                  ours,
                  (found, reference, precision) ->
                      Check.ofFloats(found, TensorCells.values(VGA), 0))
              .beside(
                  Rival.OPENCV_OPENCL,
                  scope -> openCvTransfer(scope, TensorCells.asImage(VGA), up));
      matrix.add(up ? "tensor.write" : "tensor.read", "floats", Load.of(VGA), job).through(ARRAY);
    }
  }

  private static void addFiles(Matrix matrix, String kind) {
    Job.Judge<HostImage> alike =
        (found, reference, precision) -> Check.ofImages(found, reference.get(), 1);
    Supplier<Path> file = () -> Scenes.streetFile(HD, "." + kind);
    Job<HostImage> reading =
        new Job<>((scope, cell) -> Work.returning(() -> ImageFiles.read(file.get())), alike)
            .beside(
                Rival.OPENCV_CPU,
                scope ->
                    Work.of(
                        () -> imread(file.get().toString()).close(),
                        () -> OpenCvStep.imageOf(scope.own(imread(file.get().toString())))));
    matrix.add("files.read", kind, Load.of(HD), reading).through(FILE);

    Job<HostImage> writing =
        new Job<>(
                (scope, cell) -> {
                  Path saved = Scenes.temporary("ours." + kind);
                  return Work.of(
                      () -> ImageFiles.write(saved, Scenes.street(HD)),
                      () -> ImageFiles.read(saved));
                },
                alike)
            .beside(
                Rival.OPENCV_CPU,
                scope -> {
                  Path saved = Scenes.temporary("theirs." + kind);
                  Mat image = scope.own(Mats.copyOf(Scenes.street(HD)));
                  return Work.of(
                      () -> imwrite(saved.toString(), image), () -> ImageFiles.read(saved));
                });
    matrix.add("files.write", kind, Load.of(HD), writing).through(FILE);
  }

  /** The styles differ, so the check is only that both drew little else than outlines. */
  private static void addDrawing(Matrix matrix) {
    List<Drawing.Box> boxes =
        IntStream.range(0, 10)
            .mapToObj(i -> new Drawing.Box(20 + 180 * i, 400, 150, 300, "0.9"))
            .toList();
    Job.Ours<HostImage> anew =
        (scope, cell) ->
            cell.way().reading(scope, Scenes.street(HD), image -> Drawing.withBoxes(image, boxes));
    Job.Ours<HostImage> reusing =
        (scope, cell) ->
            cell.way()
                .writing(
                    scope,
                    Scenes.street(HD),
                    Scenes.blank(HD, Scenes.street(HD).format()),
                    (image, canvas) -> Drawing.withBoxes(image, boxes, canvas));
    addDrawing(matrix, "10-boxes", boxes, anew);
    addDrawing(matrix, "10-boxes-into-canvas", boxes, reusing);
  }

  private static void addDrawing(
      Matrix matrix, String variant, List<Drawing.Box> boxes, Job.Ours<HostImage> ours) {
    Job<HostImage> job =
        new Job<HostImage>(
                ours, (found, reference, precision) -> Check.ofImages(found, reference.get(), 3))
            .beside(
                Rival.OPENCV_CPU,
                scope -> {
                  Mat image = scope.own(Mats.copyOf(Scenes.street(HD)));
                  Mat canvas = scope.own(new Mat());
                  Scalar green = new Scalar(0, 255, 0, 0);
                  Runnable draw =
                      () -> {
                        image.copyTo(canvas);
                        for (Drawing.Box box : boxes) {
                          rectangle(
                              canvas,
                              new Rect(box.x(), box.y(), box.width(), box.height()),
                              green,
                              2,
                              LINE_8,
                              0);
                          putText(
                              canvas,
                              box.label(),
                              new Point(box.x(), box.y()),
                              FONT_HERSHEY_SIMPLEX,
                              1,
                              green);
                        }
                      };
                  return Work.of(draw, () -> OpenCvStep.imageOf(canvas));
                });
    matrix.add("drawing.withBoxes", variant, Load.of(HD), job).through(MAT);
  }

  private static void addSetUp(Matrix matrix) {
    Load once = new Load("once", 0, 1);
    Job.Ours<Check> opening =
        (scope, cell) ->
            Work.returning(
                () -> {
                  try (Accelerator another = Accelerator.open(scope.device())) {
                    return new Check(
                        another.device().equals(scope.device()), "passed its self-test");
                  }
                });
    matrix.add("accelerator.open", "self-test", once, Job.checkingItself(opening)).through(FILE);
    Job.Ours<Check> compiling =
        (scope, cell) ->
            Work.returning(
                () -> {
                  try (ComputeProgram program = scope.gpu().compile(KERNEL)) {
                    return Check.ofCounts(program.kernelNames().size(), 1, "kernels");
                  }
                });
    matrix.add("accelerator.compile", "cached", once, Job.checkingItself(compiling)).through(FILE);
  }
}
