package org.oclvision.benchmarks;

import static org.bytedeco.opencv.global.opencv_imgproc.COLOR_BGR2YUV_I420;
import static org.bytedeco.opencv.global.opencv_imgproc.COLOR_YUV2BGR_I420;
import static org.bytedeco.opencv.global.opencv_imgproc.COLOR_YUV2BGR_NV12;
import static org.bytedeco.opencv.global.opencv_imgproc.cvtColor;
import static org.oclvision.PixelFormat.BGR8;
import static org.oclvision.benchmarks.Scenes.HD;
import static org.oclvision.benchmarks.Scenes.UHD;
import static org.oclvision.benchmarks.Scenes.VGA;
import static org.oclvision.benchmarks.Way.ARRAY;
import static org.oclvision.benchmarks.Way.DEVICE;
import static org.oclvision.benchmarks.Way.MAT;
import static org.oclvision.benchmarks.Way.PINNED;

import java.util.List;
import java.util.function.Supplier;
import org.bytedeco.opencv.opencv_core.Mat;
import org.oclvision.HostImage;
import org.oclvision.PixelImage;
import org.oclvision.YuvColors;
import org.oclvision.YuvImage;
import org.oclvision.YuvLayout;
import org.oclvision.cli.support.Size;
import org.oclvision.opencv.Mats;

/** A video's frame in host memory, to BGR on the device or on the host. */
final class YuvCells {
  private YuvCells() {}

  static void addTo(Matrix matrix) {
    for (Size size : List.of(VGA, HD, UHD)) {
      matrix
          .add("yuv.copyTo", "nv12-to-device", Load.of(size), job(size, YuvLayout.NV12, DEVICE))
          .through(ARRAY, PINNED);
    }
    matrix
        .add("yuv.copyTo", "i420-to-device", Load.of(HD), job(HD, YuvLayout.I420, DEVICE))
        .through(MAT);
    matrix
        .add("yuv.copyTo", "nv12-to-host", Load.of(HD), job(HD, YuvLayout.NV12, MAT))
        .through(MAT);
  }

  private static Job<HostImage> job(Size size, YuvLayout layout, Way out) {
    int code = layout == YuvLayout.NV12 ? COLOR_YUV2BGR_NV12 : COLOR_YUV2BGR_I420;
    Job.Ours<HostImage> ours =
        (scope, cell) -> {
          Supplier<PixelImage> bytes = cell.way().hold(scope, planes(size));
          Supplier<PixelImage> to = out.hold(scope, Scenes.blank(size, BGR8));
          Runnable convert =
              () ->
                  YuvImage.of(
                          (HostImage) bytes.get(),
                          size.width(),
                          size.height(),
                          layout,
                          YuvColors.BT601_LIMITED)
                      .copyTo(to.get());
          return Work.of(scope.finishing(convert), () -> Scenes.copyOf(to.get()));
        };
    OpenCvStep theirs =
        OpenCvStep.of(
            (from, to) -> cvtColor(from, to, code), (from, to) -> cvtColor(from, to, code));
    Job<HostImage> job =
        new Job<>(
            ours, (found, reference, precision) -> Check.ofImages(found, reference.get(), 0.5));
    theirs.rivalling(job, () -> planes(size), OpenCvStep::imageOf);
    return out != DEVICE
        ? job
        : job.beside(Rival.OPENCV_OPENCL, scope -> theirs.uploading(scope, planes(size)));
  }

  /** Read as NV12, they have other colours, which does not matter here. */
  private static HostImage planes(Size size) {
    try (Mat colour = Mats.copyOf(Scenes.street(size));
        Mat planes = new Mat()) {
      cvtColor(colour, planes, COLOR_BGR2YUV_I420);
      return OpenCvStep.imageOf(planes);
    }
  }
}
