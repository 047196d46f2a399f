package org.oclvision.hog;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import org.bytedeco.javacpp.DoublePointer;
import org.bytedeco.javacpp.FloatPointer;
import org.bytedeco.opencv.global.opencv_core;
import org.bytedeco.opencv.opencv_core.Mat;
import org.bytedeco.opencv.opencv_core.Point;
import org.bytedeco.opencv.opencv_core.PointVector;
import org.bytedeco.opencv.opencv_core.Rect;
import org.bytedeco.opencv.opencv_core.RectVector;
import org.bytedeco.opencv.opencv_core.Size;
import org.bytedeco.opencv.opencv_objdetect.HOGDescriptor;
import org.oclvision.HostImage;
import org.oclvision.hog.HogGeometry.Extent;
import org.oclvision.opencv.Mats;
import org.oclvision.opencv.internal.HeadlessOpenCv;

/** OpenCV's CPU path as the oracle. It keeps the first clip value that it sees in a process. */
final class OpenCvHog {
  static final double DESCRIPTOR_TOLERANCE = 1e-5;
  static final double SCORE_TOLERANCE = 1e-4;

  private static final Comparator<Detection> BY_BOX =
      Comparator.comparingInt(Detection::height)
          .thenComparingInt(Detection::width)
          .thenComparingInt(Detection::y)
          .thenComparingInt(Detection::x);

  private final HogGeometry geometry;
  private final HOGDescriptor hog;

  OpenCvHog(HogModel model) {
    HeadlessOpenCv.loadHog();
    // On several threads it may pair a box with another's score.
    opencv_core.setNumThreads(1);
    geometry = model.geometry();
    hog =
        new HOGDescriptor(
            size(geometry.window()),
            size(geometry.block()),
            size(geometry.blockStride()),
            size(geometry.cell()),
            geometry.bins(),
            1,
            geometry.sigma(),
            HOGDescriptor.L2Hys,
            geometry.clip(),
            geometry.gamma(),
            model.levels(),
            geometry.signedGradients());
    float[] weights = Arrays.copyOf(model.weights(), geometry.descriptorLength() + 1);
    weights[weights.length - 1] = (float) model.bias();
    hog.setSVMDetector(new Mat(weights));
  }

  /** Weights whose scores are of the size of a trained model's. */
  static HogModel randomModel(HogGeometry geometry, long seed) {
    Random random = new Random(seed);
    float[] weights = new float[geometry.descriptorLength() + 1];
    double size = 1 / Math.sqrt(geometry.blocksAcross() * geometry.blocksDown());
    for (int i = 0; i < weights.length; i++) {
      weights[i] = (float) (random.nextGaussian() * size);
    }
    return HogModel.of(geometry, weights);
  }

  float[] describe(HostImage image, Windows windows) {
    try (Mat mat = Mats.copyOf(image);
        FloatPointer values = new FloatPointer()) {
      hog.compute(mat, values, size(windows.stride(geometry)), padding(windows), points(windows));
      float[] array = new float[(int) values.limit()];
      values.get(array);
      return array;
    }
  }

  List<ScoredWindow> score(HostImage image, Windows windows, double threshold) {
    try (Mat mat = Mats.copyOf(image);
        PointVector found = new PointVector();
        DoublePointer scores = new DoublePointer()) {
      Size stride = size(windows.stride(geometry));
      hog.detect(mat, found, scores, threshold, stride, padding(windows), points(windows));
      List<ScoredWindow> list = new ArrayList<>();
      for (int i = 0; i < found.size(); i++) {
        list.add(new ScoredWindow(found.get(i).x(), found.get(i).y(), scores.get(i)));
      }
      return list;
    }
  }

  List<Detection> detect(HostImage image, HogSearch search, double group, boolean meanShift) {
    try (Mat mat = Mats.copyOf(image);
        RectVector boxes = new RectVector();
        DoublePointer scores = new DoublePointer()) {
      hog.detectMultiScale(
          mat,
          boxes,
          scores,
          search.threshold(),
          size(search.windows().stride(geometry)),
          padding(search.windows()),
          search.scale(),
          group,
          meanShift);
      List<Detection> list = new ArrayList<>();
      for (int i = 0; i < boxes.size(); i++) {
        Rect box = boxes.get(i);
        list.add(new Detection(box.x(), box.y(), box.width(), box.height(), scores.get(i), 1));
      }
      return list;
    }
  }

  static void assertSameDescriptors(float[] ours, float[] theirs) {
    assertThat(ours.length).isEqualTo(theirs.length).isPositive();
    double worst = 0;
    for (int i = 0; i < ours.length; i++) {
      worst = Math.max(worst, Math.abs(ours[i] - theirs[i]));
    }
    assertThat(worst).as("largest descriptor difference").isLessThan(DESCRIPTOR_TOLERANCE);
  }

  static void assertSameWindows(List<ScoredWindow> ours, List<ScoredWindow> theirs) {
    assertThat(ours.size()).isEqualTo(theirs.size()).isPositive();
    for (int i = 0; i < ours.size(); i++) {
      ScoredWindow our = ours.get(i);
      ScoredWindow their = theirs.get(i);
      assertThat(List.of(our.x(), our.y())).isEqualTo(List.of(their.x(), their.y()));
      assertThat(Math.abs(our.score() - their.score())).as("%s", our).isLessThan(SCORE_TOLERANCE);
    }
  }

  /** A box may be in one list alone only if its score is within the tolerance of the threshold. */
  static void assertSameBoxes(List<Detection> ours, List<Detection> theirs, double threshold) {
    Comparator<Detection> order = BY_BOX.thenComparing(box -> -box.score());
    List<Detection> left = ours.stream().sorted(order).toList();
    List<Detection> right = theirs.stream().sorted(order).toList();
    for (int i = 0, j = 0; i < left.size() || j < right.size(); ) {
      int side =
          i == left.size() ? 1 : j == right.size() ? -1 : BY_BOX.compare(left.get(i), right.get(j));
      Detection box = side <= 0 ? left.get(i++) : right.get(j++);
      double expected = side == 0 ? right.get(j++).score() : threshold;
      assertThat(Math.abs(box.score() - expected))
          .as(side == 0 ? "score of %s" : side < 0 ? "extra %s" : "missing %s", box)
          .isLessThan(SCORE_TOLERANCE);
    }
  }

  /** Mean-shift truncates corners, so the last bit of a centre can move one by a pixel. */
  static void assertNearBoxes(List<Detection> ours, List<Detection> theirs, double tolerance) {
    assertThat(ours).hasSameSizeAs(theirs);
    for (Detection box : theirs) {
      assertThat(ours).as("%s", box).anyMatch(other -> isNear(other, box, tolerance));
    }
  }

  private static boolean isNear(Detection a, Detection b, double tolerance) {
    return Math.abs(a.x() - b.x()) <= 1
        && Math.abs(a.y() - b.y()) <= 1
        && Math.abs(a.width() - b.width()) <= 1
        && Math.abs(a.height() - b.height()) <= 1
        && Math.abs(a.score() - b.score()) <= tolerance;
  }

  private static PointVector points(Windows windows) {
    PointVector points = new PointVector();
    if (windows.corners() != null) {
      windows.corners().forEach(corner -> points.push_back(new Point(corner.x(), corner.y())));
    }
    return points;
  }

  private static Size padding(Windows windows) {
    return new Size(windows.paddingX(), windows.paddingY());
  }

  private static Size size(Extent extent) {
    return new Size(extent.width(), extent.height());
  }
}
