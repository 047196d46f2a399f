package org.oclvision.benchmarks;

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

import java.util.List;
import java.util.function.Supplier;
import org.bytedeco.opencv.global.opencv_core;
import org.bytedeco.opencv.opencv_core.Mat;
import org.bytedeco.opencv.opencv_core.UMat;
import org.oclvision.Accelerator;
import org.oclvision.ComputeProgram;
import org.oclvision.HostImage;
import org.oclvision.PixelImage;
import org.oclvision.cli.bench.OpenCvDevice;
import org.oclvision.cli.support.KernelFiles;
import org.oclvision.cli.support.Size;
import org.oclvision.opencv.Mats;
import org.oclvision.tensor.PlanarTensor;

/** Transfers and set-up. */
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
