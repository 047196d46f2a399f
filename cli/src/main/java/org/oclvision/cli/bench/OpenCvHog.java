package org.oclvision.cli.bench;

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
import org.oclvision.opencv.internal.HeadlessOpenCv;

/** OpenCV's default people detector, with the settings of our default search. */
@SuppressWarnings("try") // A PointerScope works by being open.
final class OpenCvHog implements AutoCloseable {
  static final int DEFAULT_GROUPING = 2;

  private final HOGDescriptor hog;
  private final Size stride;
  private final Size padding;

  OpenCvHog() {
    HeadlessOpenCv.loadHog();
    hog = new HOGDescriptor();
    hog.setSVMDetector(new Mat(HOGDescriptor.getDefaultPeopleDetector()));
    stride = new Size(8, 8);
    padding = new Size(0, 0);
  }

  List<Detection> onCpu(Mat image, int grouping) {
    try (PointerScope scope = new PointerScope()) {
      RectVector boxes = new RectVector();
      DoublePointer scores = new DoublePointer();
      hog.detectMultiScale(image, boxes, scores, 0, stride, padding, 1.05, grouping, false);
      return detections(boxes, scores);
    }
  }

  /** On one thread, because several may pair boxes with the wrong scores. */
  List<Detection> reference(Mat image, int grouping) {
    int threads = opencv_core.getNumThreads();
    opencv_core.setNumThreads(1);
    try {
      return onCpu(image, grouping);
    } finally {
      opencv_core.setNumThreads(threads);
    }
  }

  /** Uploads a grey image and detects on the device. This path gives no scores. */
  List<Detection> onOpenCl(Mat grey, UMat uploaded) {
    try (PointerScope scope = new PointerScope()) {
      RectVector boxes = new RectVector();
      DoublePointer scores = new DoublePointer();
      try {
        grey.copyTo(uploaded);
        hog.detectMultiScale(
            uploaded, boxes, scores, 0, stride, padding, 1.05, DEFAULT_GROUPING, false);
      } catch (RuntimeException e) {
        throw new AbsentException(Terminal.describe(e));
      }
      if (scores.limit() > 0) {
        throw new AbsentException("OpenCV fell back to its CPU path");
      }
      return detections(boxes, scores);
    }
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
