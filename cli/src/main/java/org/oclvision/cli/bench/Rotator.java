package org.oclvision.cli.bench;

import static org.bytedeco.opencv.global.opencv_imgproc.getRotationMatrix2D;

import org.bytedeco.opencv.opencv_core.Mat;
import org.bytedeco.opencv.opencv_core.Point2f;
import org.oclvision.warp.Interpolation;

/** A library that rotates an image on one device, with a border of zeros. */
public interface Rotator extends AutoCloseable {
  /** Replaces the image on the device. */
  void upload(Mat image);

  /** Starts to rotate the image into the result. */
  void rotate(double degrees, Interpolation filter);

  /** Makes the result the image, for the next rotation of a chain. */
  void keepResult();

  /** Waits for the device. */
  void finish();

  /** Fetches the result, into a matrix of the image's size and type. */
  void download(Mat result);

  @Override
  void close();

  /** The 2x3 matrix of doubles that turns an image about its centre. */
  static Mat matrix(int width, int height, double degrees) {
    try (Point2f centre = new Point2f((width - 1) / 2f, (height - 1) / 2f)) {
      return getRotationMatrix2D(centre, degrees, 1);
    }
  }
}
