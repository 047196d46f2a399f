package org.oclvision.benchmarks;

import static java.util.Objects.requireNonNull;
import static org.bytedeco.opencv.global.opencv_core.BORDER_CONSTANT;
import static org.bytedeco.opencv.global.opencv_core.BORDER_REFLECT_101;
import static org.bytedeco.opencv.global.opencv_core.BORDER_WRAP;
import static org.bytedeco.opencv.global.opencv_core.CV_16SC2;
import static org.bytedeco.opencv.global.opencv_imgproc.INTER_LINEAR;
import static org.bytedeco.opencv.global.opencv_imgproc.convertMaps;
import static org.bytedeco.opencv.global.opencv_imgproc.remap;
import static org.bytedeco.opencv.global.opencv_imgproc.resize;
import static org.bytedeco.opencv.global.opencv_imgproc.warpAffine;
import static org.bytedeco.opencv.global.opencv_imgproc.warpPerspective;

import java.awt.geom.Point2D;
import java.nio.DoubleBuffer;
import java.util.Map;
import java.util.function.Function;
import org.bytedeco.opencv.opencv_core.Mat;
import org.bytedeco.opencv.opencv_core.Scalar;
import org.bytedeco.opencv.opencv_core.UMat;
import org.oclvision.HostImage;
import org.oclvision.Lens;
import org.oclvision.PixelFormat;
import org.oclvision.cli.bench.OpenCvRotator;
import org.oclvision.cli.bench.Rotator;
import org.oclvision.cli.support.Size;
import org.oclvision.opencv.Mats;
import org.oclvision.warp.Border;
import org.oclvision.warp.Interpolation;
import org.oclvision.warp.Warp;

/** A warp of an image of one size, in each library's terms. NPP's takes only 8-bit colour. */
record Transform(Function<Scope, Warp> ours, Size result, OpenCvStep openCv, NppWarp.Call npp) {
  private static final Map<Border, Integer> OPENCV_BORDERS =
      Map.of(
          Border.ZERO,
          BORDER_CONSTANT,
          Border.REFLECT_101,
          BORDER_REFLECT_101,
          Border.WRAP,
          BORDER_WRAP);

  /** {@code values} are the 6 or 9 of the warp's matrix, from source to destination. */
  static Transform matrix(
      Warp warp, double[] values, Size result, Interpolation filter, Border border) {
    int flag = OpenCvRotator.flagOf(filter);
    int outside = requireNonNull(OPENCV_BORDERS.get(border));
    boolean affine = values.length == 6;
    Function<Scope, Mat> matrix =
        scope -> scope.own(scope.own(new Mat(values)).reshape(1, values.length / 3));
    OpenCvStep openCv =
        new OpenCvStep(
            scope -> {
              Mat m = matrix.apply(scope);
              var size = sizeOf(result);
              Scalar zero = new Scalar();
              return affine
                  ? (from, to) -> warpAffine(from, to, m, size, flag, outside, zero)
                  : (from, to) -> warpPerspective(from, to, m, size, flag, outside, zero);
            },
            scope -> {
              UMat m = scope.own(OpenCvRotator.onHost(matrix.apply(scope)));
              var size = sizeOf(result);
              Scalar zero = new Scalar();
              return affine
                  ? (from, to) -> warpAffine(from, to, m, size, flag, outside, zero)
                  : (from, to) -> warpPerspective(from, to, m, size, flag, outside, zero);
            });
    Warp whole = warp.interpolation(filter).border(border);
    return new Transform(scope -> whole, result, openCv, npp -> npp.matrix(values, filter));
  }

  /** By 30 degrees about the centre, which moves to the centre of the result. */
  static Transform rotation(
      Warp warp, Size source, Size result, Interpolation filter, Border border) {
    double[] values = new double[6];
    try (Mat matrix = Rotator.matrix(source.width(), source.height(), WarpCells.DEGREES)) {
      matrix.<DoubleBuffer>createBuffer().get(values);
    }
    values[2] += (result.width() - source.width()) / 2.0;
    values[5] += (result.height() - source.height()) / 2.0;
    return matrix(warp, values, result, filter, border);
  }

  static Transform resizing(Size result, Interpolation filter) {
    int flag = OpenCvRotator.flagOf(filter);
    var size = sizeOf(result);
    return new Transform(
        scope -> Warp.resize(result.width(), result.height()).interpolation(filter),
        result,
        OpenCvStep.of(
            (from, to) -> resize(from, to, size, 0, 0, flag),
            (from, to) -> resize(from, to, size, 0, 0, flag)),
        npp -> npp.resize(filter));
  }

  /** The rivals' best way to undistort is a map that was made beforehand. */
  static Transform undistortion(Size size, boolean byMaps) {
    double focus = 0.7 * size.width();
    Lens lens =
        Lens.of(
            focus, focus, size.width() / 2.0, size.height() / 2.0, -0.2, 0.05, 0.001, -0.001, 0);
    float[] xs = new float[size.width() * size.height()];
    float[] ys = new float[xs.length];
    for (int y = 0, at = 0; y < size.height(); y++) {
      for (int x = 0; x < size.width(); x++, at++) {
        Point2D seen = lens.project((x - lens.cx()) / focus, (y - lens.cy()) / focus);
        xs[at] = (float) seen.getX();
        ys[at] = (float) seen.getY();
      }
    }
    HostImage mapX = HostImage.of(xs, size.width(), size.height(), PixelFormat.GRAY_FLOAT);
    HostImage mapY = HostImage.of(ys, size.width(), size.height(), PixelFormat.GRAY_FLOAT);
    return new Transform(
        scope ->
            byMaps
                ? Warp.remap(Way.DEVICE.hold(scope, mapX).get(), Way.DEVICE.hold(scope, mapY).get())
                : Warp.undistort(lens),
        size,
        remapping(mapX, mapY),
        npp -> npp.remap(mapX, mapY));
  }

  private static OpenCvStep remapping(HostImage mapX, HostImage mapY) {
    return new OpenCvStep(
        scope -> {
          // Fixed-point maps are the fastest on a CPU.
          Mat whole = scope.own(new Mat());
          Mat fractions = scope.own(new Mat());
          convertMaps(
              scope.own(Mats.copyOf(mapX)),
              scope.own(Mats.copyOf(mapY)),
              whole,
              fractions,
              CV_16SC2);
          return (from, to) -> remap(from, to, whole, fractions, INTER_LINEAR);
        },
        scope -> {
          UMat x = OpenCvStep.upload(scope, mapX);
          UMat y = OpenCvStep.upload(scope, mapY);
          return (from, to) -> remap(from, to, x, y, INTER_LINEAR);
        });
  }

  private static org.bytedeco.opencv.opencv_core.Size sizeOf(Size size) {
    return new org.bytedeco.opencv.opencv_core.Size(size.width(), size.height());
  }
}
