package org.oclvision.benchmarks;

import static org.oclvision.benchmarks.Scenes.HD;
import static org.oclvision.benchmarks.Scenes.VGA;
import static org.oclvision.benchmarks.Way.ASYNC;
import static org.oclvision.benchmarks.Way.DEVICE;
import static org.oclvision.benchmarks.Way.MAT;

import java.util.List;
import java.util.function.BiFunction;
import java.util.function.IntToDoubleFunction;
import org.bytedeco.javacpp.DoublePointer;
import org.bytedeco.javacpp.FloatPointer;
import org.bytedeco.opencv.opencv_core.Mat;
import org.bytedeco.opencv.opencv_core.PointVector;
import org.bytedeco.opencv.opencv_objdetect.HOGDescriptor;
import org.oclvision.HostImage;
import org.oclvision.cli.bench.OpenCvHog;
import org.oclvision.cli.support.Size;
import org.oclvision.hog.Descriptors;
import org.oclvision.hog.HogDetector;
import org.oclvision.hog.HogExtractor;
import org.oclvision.hog.HogModel;
import org.oclvision.hog.Windows;
import org.oclvision.net.graph.Constant;
import org.oclvision.net.graph.Shape;
import org.oclvision.opencv.Mats;

/** Scores and descriptors of windows at the image's own scale. */
final class HogWindowCells {
  private static final double EVERY_WINDOW = -1e6;
  private static final double TOLERANCE = 1e-4;

  private HogWindowCells() {}

  static void addTo(Matrix matrix) {
    for (Size size : List.of(VGA, HD)) {
      matrix.add("hog.score", "every-window", Load.of(size), scoring(size)).through(MAT, DEVICE);
      matrix.add("hog.describe", "every-32", Load.of(size), describing(size)).through(MAT, DEVICE);
    }
    matrix.add("hog.describe", "every-32", Load.of(VGA), describing(VGA)).through(ASYNC);
    Size window = new Size(64, 128);
    matrix.add("hog.describe", "one-window", Load.of(window), describing(window)).through(MAT);
  }

  private static Job<float[]> scoring(Size size) {
    Job.Ours<float[]> ours =
        (scope, cell) -> {
          HogDetector detector = scope.own(HogDetector.create(scope.gpu(), HogModel.people()));
          return cell.way()
              .reading(
                  scope,
                  Scenes.street(size),
                  image -> detector.score(image, Windows.all(), EVERY_WINDOW))
              .map(all -> floats(all.size(), i -> all.get(i).score()));
        };
    return job(
        ours,
        size,
        (hog, image) -> {
          DoublePointer scores = new DoublePointer();
          PointVector corners = new PointVector();
          PointVector everywhere = new PointVector();
          var stride = new org.bytedeco.opencv.opencv_core.Size(8, 8);
          var padding = new org.bytedeco.opencv.opencv_core.Size();
          return Work.of(
              () -> hog.detect(image, corners, scores, EVERY_WINDOW, stride, padding, everywhere),
              () -> floats((int) scores.limit(), scores::get));
        });
  }

  private static Job<float[]> describing(Size size) {
    Windows windows = Windows.every(32, 32);
    Job.Ours<float[]> ours =
        (scope, cell) -> {
          HogExtractor extractor =
              scope.own(HogExtractor.create(scope.gpu(), HogModel.people().geometry()));
          HostImage street = Scenes.street(size);
          Work<Descriptors> work =
              cell.way() == ASYNC
                  ? Work.streaming(scope, street, image -> extractor.describeAsync(image, windows))
                  : cell.way().reading(scope, street, image -> extractor.describe(image, windows));
          return work.map(Descriptors::values);
        };
    return job(
        ours,
        size,
        (hog, image) -> {
          FloatPointer values = new FloatPointer();
          PointVector everywhere = new PointVector();
          var stride = new org.bytedeco.opencv.opencv_core.Size(32, 32);
          var padding = new org.bytedeco.opencv.opencv_core.Size();
          return Work.of(
              () -> hog.compute(image, values, stride, padding, everywhere),
              () -> floats((int) values.limit(), values::get));
        });
  }

  private static Job<float[]> job(
      Job.Ours<float[]> ours, Size size, BiFunction<HOGDescriptor, Mat, Work<float[]>> theirs) {
    return new Job<>(
            ours,
            (found, reference, precision) -> Check.ofFloats(found, reference.get(), TOLERANCE))
        .beside(
            Rival.OPENCV_CPU,
            scope ->
                theirs.apply(
                    scope.own(new OpenCvHog(HogModel.people())).descriptor(),
                    scope.own(Mats.copyOf(Scenes.street(size)))));
  }

  private static float[] floats(int count, IntToDoubleFunction value) {
    return Constant.generate(Shape.of(count), value).floats();
  }
}
