package org.oclvision.cli.bench;

import static org.bytedeco.opencv.global.opencv_core.BORDER_CONSTANT;
import static org.bytedeco.opencv.global.opencv_imgproc.INTER_AREA;
import static org.bytedeco.opencv.global.opencv_imgproc.INTER_CUBIC;
import static org.bytedeco.opencv.global.opencv_imgproc.INTER_LINEAR;
import static org.bytedeco.opencv.global.opencv_imgproc.INTER_NEAREST;
import static org.bytedeco.opencv.global.opencv_imgproc.warpAffine;

import org.bytedeco.opencv.global.opencv_core;
import org.bytedeco.opencv.opencv_core.Mat;
import org.bytedeco.opencv.opencv_core.Scalar;
import org.bytedeco.opencv.opencv_core.Size;
import org.bytedeco.opencv.opencv_core.UMat;
import org.oclvision.ComputeDevice;
import org.oclvision.warp.Interpolation;

/** OpenCV's warpAffine, on its two paths. */
public final class OpenCvRotator {
  private OpenCvRotator() {}

  /** On the CPU. */
  public static void rotate(Mat image, double degrees, Interpolation filter, Mat result) {
    try (Mat matrix = Rotator.matrix(image.cols(), image.rows(), degrees);
        Size size = image.size();
        Scalar zero = new Scalar()) {
      warpAffine(image, result, matrix, size, flagOf(filter), BORDER_CONSTANT, zero);
    }
  }

  /** The preset has no overload for a Mat here, and a device matrix would cost a wait. */
  public static UMat onHost(Mat values) {
    opencv_core.setUseOpenCL(false);
    try {
      UMat matrix = new UMat();
      values.copyTo(matrix);
      return matrix;
    } finally {
      opencv_core.setUseOpenCL(true);
    }
  }

  /** OpenCV's name for a filter. */
  public static int flagOf(Interpolation filter) {
    return switch (filter) {
      case NEAREST -> INTER_NEAREST;
      case LINEAR -> INTER_LINEAR;
      case AREA -> INTER_AREA;
      case CUBIC -> INTER_CUBIC;
    };
  }

  /** Its transfers are plain copies. */
  static final class OnCpu implements Rotator {
    private Mat image = new Mat();
    private Mat rotated = new Mat();

    @Override
    public void upload(Mat given) {
      given.copyTo(image);
    }

    @Override
    public void rotate(double degrees, Interpolation filter) {
      OpenCvRotator.rotate(image, degrees, filter, rotated);
    }

    @Override
    public void keepResult() {
      Mat next = rotated;
      rotated = image;
      image = next;
    }

    @Override
    public void finish() {
      // Every call has finished by the time that it returns.
    }

    @Override
    public void download(Mat result) {
      rotated.copyTo(result);
    }

    @Override
    public void close() {
      image.close();
      rotated.close();
    }
  }

  static final class OnOpenCl implements Rotator {
    private UMat image;
    private UMat rotated;

    OnOpenCl(ComputeDevice device) {
      OpenCvDevice.use(device);
      image = new UMat();
      rotated = new UMat();
    }

    @Override
    public void upload(Mat given) {
      given.copyTo(image);
    }

    @Override
    public void rotate(double degrees, Interpolation filter) {
      try (Mat values = Rotator.matrix(image.cols(), image.rows(), degrees);
          UMat matrix = onHost(values);
          Size size = image.size();
          Scalar zero = new Scalar()) {
        warpAffine(image, rotated, matrix, size, flagOf(filter), BORDER_CONSTANT, zero);
      }
    }

    @Override
    public void keepResult() {
      UMat next = rotated;
      rotated = image;
      image = next;
    }

    @Override
    public void finish() {
      opencv_core.finish();
    }

    @Override
    public void download(Mat result) {
      rotated.copyTo(result);
    }

    @Override
    public void close() {
      image.close();
      rotated.close();
    }
  }
}
