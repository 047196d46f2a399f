package org.oclvision.benchmarks;

import java.nio.FloatBuffer;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.bytedeco.opencv.global.opencv_core;
import org.bytedeco.opencv.opencv_core.Mat;
import org.bytedeco.opencv.opencv_core.UMat;
import org.oclvision.HostImage;
import org.oclvision.cli.bench.OpenCvDevice;
import org.oclvision.opencv.Mats;

/**
 * One of OpenCV's functions from a matrix to a matrix. The preset has an overload for each kind.
 */
record OpenCvStep(
    Function<Scope, BiConsumer<Mat, Mat>> onCpu, Function<Scope, BiConsumer<UMat, UMat>> onOpenCl) {

  static OpenCvStep of(BiConsumer<Mat, Mat> onCpu, BiConsumer<UMat, UMat> onOpenCl) {
    return new OpenCvStep(scope -> onCpu, scope -> onOpenCl);
  }

  /** A copy on the device that {@code OpenCvDevice} chose. */
  static UMat upload(Scope scope, HostImage image) {
    UMat uploaded = scope.own(new UMat());
    scope.own(Mats.copyOf(image)).copyTo(uploaded);
    return uploaded;
  }

  static HostImage imageOf(Mat result) {
    return Mats.view(result).copy();
  }

  static float[] floatsOf(Mat result) {
    FloatBuffer values = result.createBuffer();
    return FloatBuffer.allocate(values.remaining()).put(values).array();
  }

  /** Makes OpenCV's three paths the rivals of a job. */
  <R> Job<R> rivalling(Job<R> job, Supplier<HostImage> input, Function<Mat, R> reader) {
    return job.beside(Rival.OPENCV_CPU, scope -> cpu(scope, input.get()).map(reader))
        .beside(Rival.OPENCV_OPENCL, scope -> openCl(scope, input.get(), false).map(reader))
        .beside(Rival.OPENCV_UMAT, scope -> openCl(scope, input.get(), true).map(reader));
  }

  /** From the host to a result that stays on the device. */
  <R> Work<R> uploading(Scope scope, HostImage image) {
    OpenCvDevice.use(scope.device());
    Mat source = scope.own(Mats.copyOf(image));
    UMat from = upload(scope, image);
    UMat to = scope.own(new UMat());
    BiConsumer<UMat, UMat> step = onOpenCl.apply(scope);
    return Work.withoutResult(
        () -> {
          source.copyTo(from);
          step.accept(from, to);
          opencv_core.finish();
        });
  }

  private Work<Mat> cpu(Scope scope, HostImage image) {
    Mat source = scope.own(Mats.copyOf(image));
    Mat result = scope.own(new Mat());
    BiConsumer<Mat, Mat> step = onCpu.apply(scope);
    return Work.of(() -> step.accept(source, result), () -> result);
  }

  private Work<Mat> openCl(Scope scope, HostImage image, boolean resident) {
    OpenCvDevice.use(scope.device());
    Mat source = scope.own(Mats.copyOf(image));
    Mat result = scope.own(new Mat());
    UMat from = upload(scope, image);
    UMat to = scope.own(new UMat());
    BiConsumer<UMat, UMat> step = onOpenCl.apply(scope);
    if (resident) {
      return Work.enqueued(
          scope,
          () -> step.accept(from, to),
          opencv_core::finish,
          () -> {
            to.copyTo(result);
            return result;
          });
    }
    Runnable hostToHost =
        () -> {
          source.copyTo(from);
          step.accept(from, to);
          to.copyTo(result);
        };
    return Work.of(hostToHost, () -> result);
  }
}
