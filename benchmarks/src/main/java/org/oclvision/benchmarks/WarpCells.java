package org.oclvision.benchmarks;

import static org.oclvision.PixelFormat.BGR8;
import static org.oclvision.PixelFormat.GRAY8;
import static org.oclvision.benchmarks.Scenes.HD;
import static org.oclvision.benchmarks.Scenes.UHD;
import static org.oclvision.benchmarks.Scenes.VGA;
import static org.oclvision.benchmarks.Way.ARRAY;
import static org.oclvision.benchmarks.Way.ASYNC;
import static org.oclvision.benchmarks.Way.BUFFERED_IMAGE;
import static org.oclvision.benchmarks.Way.DEVICE;
import static org.oclvision.benchmarks.Way.MAT;
import static org.oclvision.benchmarks.Way.PINNED;
import static org.oclvision.warp.Interpolation.AREA;
import static org.oclvision.warp.Interpolation.CUBIC;
import static org.oclvision.warp.Interpolation.LINEAR;
import static org.oclvision.warp.Interpolation.NEAREST;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import org.oclvision.HostImage;
import org.oclvision.PixelFormat;
import org.oclvision.SampleType;
import org.oclvision.cli.support.Size;
import org.oclvision.warp.Border;
import org.oclvision.warp.Interpolation;
import org.oclvision.warp.Warp;
import org.oclvision.warp.Warper;

/** From a linear rotation of 1080p colour by 30 degrees. */
final class WarpCells {
  static final double DEGREES = 30;

  /** OpenCV snaps positions to 1/32 pixel. */
  static final double TOLERANCE = 0.5;

  private WarpCells() {}

  static void addTo(Matrix matrix) {
    rotation(matrix, HD, BGR8, LINEAR).through(Way.ofImages());
    for (Size size : Scenes.SIZES) {
      rotation(matrix, size, BGR8, LINEAR).scaled().through(MAT);
      rotation(matrix, size, BGR8, CUBIC).through(DEVICE);
    }
    rotation(matrix, VGA, BGR8, LINEAR).through(ARRAY, BUFFERED_IMAGE, PINNED, ASYNC);
    rotation(matrix, HD, BGR8, CUBIC).through(MAT);
    rotation(matrix, HD, BGR8, NEAREST).through(MAT, DEVICE);
    for (SampleType type : SampleType.values()) {
      for (int channels : List.of(1, 3, 4)) {
        rotation(matrix, HD, PixelFormat.of(channels, type), LINEAR).through(DEVICE);
      }
    }
    rotation(matrix, HD, GRAY8, LINEAR).through(MAT);
    rotation(matrix, HD, PixelFormat.of(3, SampleType.FLOAT32), LINEAR).through(MAT);
    rotation(matrix, HD, GRAY8, CUBIC).through(DEVICE);
    addMatrices(matrix);
    addResizes(matrix);
    addShorthand(matrix);
    for (Size size : List.of(VGA, HD)) {
      add(matrix, "undistort", "linear", size, () -> Transform.undistortion(size, false))
          .through(MAT, DEVICE);
      add(matrix, "remap", "linear", size, () -> Transform.undistortion(size, true))
          .through(MAT, DEVICE);
    }
  }

  /** The two other forms of the call: one makes its warp, and one its result. */
  private static void addShorthand(Matrix matrix) {
    Supplier<Transform> turn =
        () -> Transform.rotation(Warp.rotate(DEGREES), HD, HD, LINEAR, Border.ZERO);
    Job.Ours<HostImage> inOneCall =
        (scope, cell) -> {
          Warper warper = scope.own(Warper.create(scope.gpu()));
          return cell.way()
              .writing(
                  scope,
                  Scenes.street(HD),
                  Scenes.blank(HD, BGR8),
                  (from, to) -> warper.rotate(from, DEGREES, LINEAR, to));
        };
    Job.Ours<HostImage> allocating =
        (scope, cell) -> {
          Warper warper = scope.own(Warper.create(scope.gpu()));
          return Work.returning(() -> warper.apply(Warp.rotate(DEGREES), Scenes.street(HD)));
        };
    matrix
        .add("warp.rotate", "shorthand", Load.of(HD), job(inOneCall, () -> Scenes.street(HD), turn))
        .through(MAT);
    matrix
        .add(
            "warp.rotate",
            "new-result",
            Load.of(HD),
            job(allocating, () -> Scenes.street(HD), turn))
        .through(ARRAY);
  }

  private static void addMatrices(Matrix matrix) {
    Map.of("reflect101", Border.REFLECT_101, "wrap", Border.WRAP).entrySet().stream()
        .sorted(Map.Entry.comparingByKey())
        .forEach(
            border -> {
              Supplier<Transform> turn =
                  () -> Transform.rotation(Warp.rotate(DEGREES), HD, HD, LINEAR, border.getValue());
              matrix
                  .add("warp.rotate", border.getKey(), Load.of(HD), job(HD, BGR8, turn))
                  .through(DEVICE);
            });
    add(matrix, "rotateToFit", "linear", HD, WarpCells::fittedRotation).through(MAT, DEVICE);
    double[] shear = {0.9, 0.2, -40, -0.1, 1.1, 25};
    add(
            matrix,
            "matrix",
            "affine",
            HD,
            () -> Transform.matrix(Warp.matrix(shear), shear, HD, LINEAR, Border.ZERO))
        .through(DEVICE);
    double[] flip = {-1, 0, HD.width() - 1, 0, 1, 0};
    add(
            matrix,
            "inverseMatrix",
            "flip",
            HD,
            () -> Transform.matrix(Warp.inverseMatrix(flip), flip, HD, NEAREST, Border.ZERO))
        .through(DEVICE);
    for (Size size : List.of(VGA, HD, UHD)) {
      double[] tilt = {0.9, 0.1, 20, -0.05, 1, 10, -0.1 / size.width(), 0.2 / size.height(), 1};
      add(
              matrix,
              "matrix",
              "perspective",
              size,
              () -> Transform.matrix(Warp.matrix(tilt), tilt, size, LINEAR, Border.ZERO))
          .through(MAT, DEVICE);
    }
  }

  private static Transform fittedRotation() {
    Warp warp = Warp.rotateToFit(DEGREES);
    HostImage source = Scenes.street(HD);
    Size fitted = new Size(warp.resultWidth(source), warp.resultHeight(source));
    return Transform.rotation(warp, HD, fitted, LINEAR, Border.ZERO);
  }

  private static void addResizes(Matrix matrix) {
    resize(matrix, HD, new Size(1280, 720), LINEAR).through(MAT, PINNED, DEVICE);
    resize(matrix, HD, new Size(224, 224), LINEAR).through(MAT, DEVICE);
    resize(matrix, HD, new Size(640, 360), AREA).through(MAT, DEVICE);
    resize(matrix, HD, new Size(224, 224), AREA).through(DEVICE);
    resize(matrix, HD, new Size(960, 540), NEAREST).through(MAT, DEVICE);
    resize(matrix, VGA, HD, CUBIC).through(MAT, DEVICE);
    resize(matrix, UHD, HD, LINEAR).through(MAT, DEVICE);
  }

  private static Matrix.Entry resize(Matrix matrix, Size from, Size to, Interpolation filter) {
    return add(
        matrix, "resize", nameOf(filter) + "-to-" + to, from, () -> Transform.resizing(to, filter));
  }

  private static Matrix.Entry rotation(
      Matrix matrix, Size size, PixelFormat format, Interpolation filter) {
    Job<HostImage> job =
        job(
                size,
                format,
                () -> Transform.rotation(Warp.rotate(DEGREES), size, size, filter, Border.ZERO))
            .beside(
                Rival.NPP,
                scope -> NppWarp.openRotation(scope, Scenes.street(size, format), filter));
    String pixels =
        format.equals(BGR8) ? "" : "-" + nameOf(format.sampleType()) + "x" + format.channels();
    return matrix.add("warp.rotate", nameOf(filter) + pixels, Load.of(size), job);
  }

  private static Matrix.Entry add(
      Matrix matrix, String kind, String variant, Size size, Supplier<Transform> transform) {
    Job<HostImage> job =
        job(size, BGR8, transform)
            .beside(Rival.NPP, scope -> NppWarp.open(scope, Scenes.street(size), transform.get()));
    return matrix.add("warp." + kind, variant, Load.of(size), job);
  }

  private static Job<HostImage> job(Size size, PixelFormat format, Supplier<Transform> transform) {
    Supplier<HostImage> image = () -> Scenes.street(size, format);
    return job(
        (scope, cell) -> ours(scope, cell.way(), image.get(), transform.get()), image, transform);
  }

  private static Job<HostImage> job(
      Job.Ours<HostImage> ours, Supplier<HostImage> image, Supplier<Transform> transform) {
    Job<HostImage> job =
        new Job<>(
            ours,
            (found, reference, precision) -> Check.ofImages(found, reference.get(), TOLERANCE));
    OpenCvStep lazy =
        new OpenCvStep(
            scope -> transform.get().openCv().onCpu().apply(scope),
            scope -> transform.get().openCv().onOpenCl().apply(scope));
    return lazy.rivalling(job, image, OpenCvStep::imageOf);
  }

  private static Work<HostImage> ours(Scope scope, Way way, HostImage image, Transform transform) {
    Warper warper = scope.own(Warper.create(scope.gpu()));
    Warp warp = transform.ours().apply(scope);
    HostImage blank = Scenes.blank(transform.result(), image.format());
    return way == ASYNC
        ? Work.streaming(scope, image, blank, (from, to) -> warper.applyAsync(warp, from, to))
        : way.writing(scope, image, blank, (from, to) -> warper.apply(warp, from, to));
  }

  private static String nameOf(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }
}
