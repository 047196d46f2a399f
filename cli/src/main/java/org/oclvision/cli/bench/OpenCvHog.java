package org.oclvision.cli.bench;

import java.nio.FloatBuffer;
import java.util.ArrayList;
import java.util.List;
import org.bytedeco.javacpp.DoublePointer;
import org.bytedeco.javacpp.PointerScope;
import org.bytedeco.opencv.global.opencv_core;
import org.bytedeco.opencv.opencv_core.Mat;
import org.bytedeco.opencv.opencv_core.Rect;
import org.bytedeco.opencv.opencv_core.RectVector;
import org.bytedeco.opencv.opencv_core.Size;
import org.bytedeco.opencv.opencv_core.UMat;
import org.bytedeco.opencv.opencv_objdetect.HOGDescriptor;
import org.oclvision.cli.support.Terminal;
import org.oclvision.hog.Detection;
import org.oclvision.hog.HogGeometry;
import org.oclvision.hog.HogGeometry.Extent;
import org.oclvision.hog.HogModel;
import org.oclvision.opencv.internal.HeadlessOpenCv;

/** OpenCV's HOG, with one of our models. */
@SuppressWarnings("try") // A PointerScope works by being open.
public final class OpenCvHog implements AutoCloseable {
  /** The arguments of detectMultiScale. */
  public record Search(
      int stride, int padding, double scale, double threshold, double grouping, boolean meanShift) {
    /** The same as our defaults. */
    public static final Search DEFAULT = new Search(8, 0, 1.05, 0, 2, false);

    public Search grouped(double by, boolean shifted) {
      return new Search(stride, padding, scale, threshold, by, shifted);
    }
  }

  private final HOGDescriptor hog;

  /** It keeps its weights on the OpenCL device that is current now. */
  public OpenCvHog(HogModel model) {
    HeadlessOpenCv.loadHog();
    HogGeometry shape = model.geometry();
    hog =
        new HOGDescriptor(
            size(shape.window()),
            size(shape.block()),
            size(shape.blockStride()),
            size(shape.cell()),
            shape.bins(),
            1,
            shape.sigma(),
            HOGDescriptor.L2Hys,
            shape.clip(),
            shape.gamma(),
            model.levels(),
            shape.signedGradients());
    FloatBuffer svm = FloatBuffer.allocate(shape.descriptorLength() + 1);
    hog.setSVMDetector(new Mat(svm.put(model.weights()).put((float) model.bias()).array()));
  }

  /** For its other functions. */
  public HOGDescriptor descriptor() {
    return hog;
  }

  /** On several threads it may pair boxes with the wrong scores. */
  public List<Detection> onCpu(Mat image, Search how) {
    try (PointerScope scope = new PointerScope()) {
      RectVector boxes = new RectVector();
      DoublePointer scores = new DoublePointer();
      hog.detectMultiScale(
          image,
          boxes,
          scores,
          how.threshold,
          square(how.stride),
          square(how.padding),
          how.scale,
          how.grouping,
          how.meanShift);
      return detections(boxes, scores);
    }
  }

  /** On one thread. */
  public List<Detection> reference(Mat image, Search how) {
    int threads = opencv_core.getNumThreads();
    opencv_core.setNumThreads(1);
    try {
      return onCpu(image, how);
    } finally {
      opencv_core.setNumThreads(threads);
    }
  }

  /** Takes only grey images, and gives no scores. */
  public List<Detection> onOpenCl(UMat grey, Search how) {
    try (PointerScope scope = new PointerScope()) {
      RectVector boxes = new RectVector();
      DoublePointer scores = new DoublePointer();
      try {
        hog.detectMultiScale(
            grey,
            boxes,
            scores,
            how.threshold,
            square(how.stride),
            square(how.padding),
            how.scale,
            how.grouping,
            how.meanShift);
      } catch (RuntimeException e) {
        throw new AbsentException(Terminal.describe(e));
      }
      if (scores.limit() > 0) {
        throw new AbsentException("OpenCV fell back to its CPU path");
      }
      return detections(boxes, scores);
    }
  }

  private static Size size(Extent extent) {
    return new Size(extent.width(), extent.height());
  }

  private static Size square(int side) {
    return new Size(side, side);
  }

  private static List<Detection> detections(RectVector boxes, DoublePointer scores) {
    List<Detection> found = new ArrayList<>();
    for (int i = 0; i < boxes.size(); i++) {
      Rect box = boxes.get(i);
      double score = i < scores.limit() ? scores.get(i) : 0;
      found.add(new Detection(box.x(), box.y(), box.width(), box.height(), score, 1));
    }
    return found;
  }

  @Override
  public void close() {
    hog.close();
  }
}
