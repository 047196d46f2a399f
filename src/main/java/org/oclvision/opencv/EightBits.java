package org.oclvision.opencv;

import static org.bytedeco.opencv.global.opencv_core.CMP_LT;
import static org.bytedeco.opencv.global.opencv_core.CV_16U;
import static org.bytedeco.opencv.global.opencv_core.CV_64F;
import static org.bytedeco.opencv.global.opencv_core.CV_8U;
import static org.bytedeco.opencv.global.opencv_core.CV_MAKETYPE;
import static org.bytedeco.opencv.global.opencv_core.abs;
import static org.bytedeco.opencv.global.opencv_core.compare;
import static org.bytedeco.opencv.global.opencv_core.minMaxLoc;
import static org.bytedeco.opencv.global.opencv_core.mixChannels;

import org.bytedeco.javacpp.DoublePointer;
import org.bytedeco.javacpp.IntPointer;
import org.bytedeco.opencv.opencv_core.Mat;
import org.bytedeco.opencv.opencv_core.Scalar;

/** Brings any decoded image to 8-bit grey or BGR. The caller's PointerScope owns the result. */
final class EightBits {
  // Past this are infinities and the largest float, with which rasters mark missing data.
  private static final double LARGEST_SAMPLE = 1e38;

  private EightBits() {}

  static Mat of(Mat image) {
    Mat opaque = withoutAlpha(image);
    if (opaque.depth() == CV_8U) {
      return opaque;
    }
    Mat samples = opaque.reshape(1);
    Mat valid = new Mat();
    if (opaque.depth() != CV_16U) {
      Mat limit = new Mat(1, 1, CV_64F, new Scalar(LARGEST_SAMPLE));
      compare(abs(samples).asMat(), limit, valid, CMP_LT);
    }
    DoublePointer least = new DoublePointer(1);
    DoublePointer greatest = new DoublePointer(1);
    minMaxLoc(samples, least, greatest, null, null, valid);
    double black = least.get();
    double white = greatest.get();
    if (opaque.depth() == CV_16U) {
      black = 0;
      white = Math.max(255, 2 * Integer.highestOneBit((int) white) - 1);
    }
    double gain = white > black ? 255 / (white - black) : 0;
    Mat result = new Mat();
    opaque.convertTo(result, CV_8U, gain, -black * gain);
    return result;
  }

  private static Mat withoutAlpha(Mat image) {
    if (image.channels() % 2 == 1) {
      return image;
    }
    Mat opaque = new Mat(image.size(), CV_MAKETYPE(image.depth(), image.channels() - 1));
    mixChannels(image, 1, opaque, 1, new IntPointer(0, 0, 1, 1, 2, 2), opaque.channels());
    return opaque;
  }
}
