package org.oclvision.cli.bench;

import static org.bytedeco.opencv.global.opencv_core.CV_32F;
import static org.bytedeco.opencv.global.opencv_dnn.blobFromImage;

import java.nio.FloatBuffer;
import org.bytedeco.opencv.opencv_core.Mat;
import org.bytedeco.opencv.opencv_core.Scalar;
import org.bytedeco.opencv.opencv_core.Size;
import org.oclvision.Accelerator;
import org.oclvision.ChannelOrder;
import org.oclvision.DeviceImage;
import org.oclvision.HostImage;
import org.oclvision.cli.scenes.StreetScene;
import org.oclvision.opencv.ImageFiles;
import org.oclvision.opencv.Mats;
import org.oclvision.tensor.ImageTensor;
import org.oclvision.tensor.Normalization;
import org.oclvision.tensor.PlanarTensor;
import org.oclvision.tensor.Precision;
import org.oclvision.tensor.TensorShape;

/** An image to a network's input, with mean and scale, beside OpenCV's blobFromImage. */
final class TensorFromImage {
  private static final float MEAN = 128;
  private static final float SCALE = 1 / 256f;

  private TensorFromImage() {}

  static void measure(Bench bench, Accelerator accelerator) {
    HostImage given =
        bench.image.map(ImageFiles::read8Bit).orElseGet(() -> StreetScene.draw(1920, 1080));
    ChannelOrder order = given.format().order().isGray() ? ChannelOrder.GRAY : ChannelOrder.RGB;
    Normalization how = Normalization.to(order).mean(MEAN).scale(SCALE);
    TensorShape shape = TensorShape.nchw(1, order.count(), given.height(), given.width());
    String title = "Image to tensor, %sx%s %s".formatted(given.width(), given.height(), order);
    Section section = new Section(title, accelerator.device().toString());
    Stopwatch stopwatch = bench.stopwatch;
    try (Mat mat = Mats.copyOf(given);
        DeviceImage resident = accelerator.upload(given);
        PlanarTensor planes = PlanarTensor.allocate(accelerator, shape);
        ImageTensor halves = ImageTensor.allocate(accelerator, shape, Precision.FLOAT16)) {
      section.ours(
          "oclvision, from a Mat to NCHW",
          stopwatch.time(() -> planes.write(0, Mats.view(mat), how)));
      section.ours(
          "oclvision, on the device to NCHW",
          stopwatch.time(accelerator, () -> planes.write(0, resident, how)));
      section.ours(
          "oclvision, on the device to half texels",
          stopwatch.time(accelerator, () -> halves.write(0, resident, how)));
      section.ifPresent("OpenCV CPU", () -> timeOpenCv(stopwatch, section, mat, planes.toArray()));
    }
    bench.report(section);
  }

  private static void timeOpenCv(Stopwatch stopwatch, Section section, Mat image, float[] ours) {
    boolean swapRedAndBlue = image.channels() > 1;
    try (Mat blob = new Mat();
        Size same = new Size();
        Scalar mean = Scalar.all(MEAN)) {
      section.rival(
          "OpenCV CPU, from a Mat to NCHW",
          stopwatch.time(
              () -> blobFromImage(image, blob, SCALE, same, mean, swapRedAndBlue, false, CV_32F)));
      FloatBuffer theirs = blob.createBuffer();
      section.check(theirs.equals(FloatBuffer.wrap(ours)), "with OpenCV CPU, in every value");
    }
  }
}
