package org.oclvision.benchmarks;

import static org.bytedeco.opencv.global.opencv_imgcodecs.imread;
import static org.bytedeco.opencv.global.opencv_imgcodecs.imwrite;
import static org.bytedeco.opencv.global.opencv_imgproc.FILLED;
import static org.bytedeco.opencv.global.opencv_imgproc.FONT_HERSHEY_SIMPLEX;
import static org.bytedeco.opencv.global.opencv_imgproc.LINE_8;
import static org.bytedeco.opencv.global.opencv_imgproc.LINE_AA;
import static org.bytedeco.opencv.global.opencv_imgproc.getTextSize;
import static org.bytedeco.opencv.global.opencv_imgproc.putText;
import static org.bytedeco.opencv.global.opencv_imgproc.rectangle;
import static org.oclvision.benchmarks.Scenes.HD;
import static org.oclvision.benchmarks.Way.FILE;
import static org.oclvision.benchmarks.Way.MAT;

import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.bytedeco.opencv.opencv_core.Mat;
import org.bytedeco.opencv.opencv_core.Point;
import org.bytedeco.opencv.opencv_core.Rect;
import org.bytedeco.opencv.opencv_core.Scalar;
import org.bytedeco.opencv.opencv_core.Size;
import org.oclvision.HostImage;
import org.oclvision.PixelImage;
import org.oclvision.opencv.Drawing;
import org.oclvision.opencv.ImageFiles;
import org.oclvision.opencv.Mats;

/** Image files and drawing, which need no device. */
final class PictureCells {
  private static final List<Drawing.Box> BOXES =
      IntStream.range(0, 10)
          .mapToObj(i -> new Drawing.Box(20 + 180 * i, 400, 150, 300, "0.9"))
          .toList();

  private PictureCells() {}

  static void addTo(Matrix matrix) {
    addFiles(matrix, "jpg");
    addFiles(matrix, "png");
    addDrawing(matrix, "10-boxes", PictureCells::drawAnew, PictureCells::drawAnewWithOpenCv);
    addDrawing(
        matrix,
        "10-boxes-into-canvas",
        PictureCells::drawIntoCanvas,
        PictureCells::drawIntoCanvasWithOpenCv);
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
                  Supplier<PixelImage> image = MAT.hold(scope, Scenes.street(HD));
                  return Work.of(
                      () -> ImageFiles.write(saved, image.get()), () -> ImageFiles.read(saved));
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

  private static void addDrawing(
      Matrix matrix,
      String variant,
      Job.Ours<HostImage> ours,
      Function<Scope, Work<HostImage>> theirs) {
    Job<HostImage> job =
        new Job<HostImage>(
                ours, (found, reference, precision) -> Check.ofImages(found, reference.get(), 0.1))
            .beside(Rival.OPENCV_CPU, theirs);
    matrix.add("drawing.withBoxes", variant, Load.of(HD), job).through(MAT);
  }

  private static Work<HostImage> drawAnew(Scope scope, Cell cell) {
    return cell.way().reading(scope, Scenes.street(HD), image -> Drawing.withBoxes(image, BOXES));
  }

  private static Work<HostImage> drawIntoCanvas(Scope scope, Cell cell) {
    HostImage street = Scenes.street(HD);
    return cell.way()
        .writing(
            scope,
            street,
            Scenes.blank(HD, street.format()),
            (image, canvas) -> Drawing.withBoxes(image, BOXES, canvas));
  }

  private static Work<HostImage> drawAnewWithOpenCv(Scope scope) {
    Mat image = scope.own(Mats.copyOf(Scenes.street(HD)));
    return Work.of(
        () -> drawn(image, new Mat()).close(),
        () -> OpenCvStep.imageOf(drawn(image, scope.own(new Mat()))));
  }

  private static Work<HostImage> drawIntoCanvasWithOpenCv(Scope scope) {
    Mat image = scope.own(Mats.copyOf(Scenes.street(HD)));
    Mat canvas = scope.own(new Mat());
    return Work.of(() -> drawn(image, canvas), () -> OpenCvStep.imageOf(canvas));
  }

  /** In the style that Drawing has at this size, except that the corners are round. */
  private static Mat drawn(Mat image, Mat canvas) {
    image.copyTo(canvas);
    Scalar green = new Scalar(60, 230, 60, 0);
    for (Drawing.Box box : BOXES) {
      rectangle(canvas, new Rect(box.x(), box.y(), box.width(), box.height()), green, 3, LINE_8, 0);
      Size text = getTextSize(box.label(), FONT_HERSHEY_SIMPLEX, 0.9, 2, new int[1]);
      Rect tab = new Rect(box.x(), box.y(), text.width() + 16, text.height() + 16);
      rectangle(canvas, tab, green, FILLED, LINE_8, 0);
      Point start = new Point(box.x() + 8, box.y() + 8 + text.height());
      putText(
          canvas, box.label(), start, FONT_HERSHEY_SIMPLEX, 0.9, Scalar.all(0), 2, LINE_AA, false);
    }
    return canvas;
  }
}
