package org.oclvision.warp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.bytedeco.opencv.global.opencv_core.BORDER_CONSTANT;
import static org.bytedeco.opencv.global.opencv_core.NORM_INF;
import static org.bytedeco.opencv.global.opencv_core.NORM_L1;
import static org.bytedeco.opencv.global.opencv_core.norm;
import static org.bytedeco.opencv.global.opencv_imgproc.INTER_AREA;
import static org.bytedeco.opencv.global.opencv_imgproc.INTER_CUBIC;
import static org.bytedeco.opencv.global.opencv_imgproc.INTER_LINEAR;
import static org.bytedeco.opencv.global.opencv_imgproc.INTER_NEAREST;
import static org.bytedeco.opencv.global.opencv_imgproc.getRotationMatrix2D;
import static org.bytedeco.opencv.global.opencv_imgproc.resize;
import static org.bytedeco.opencv.global.opencv_imgproc.warpAffine;
import static org.bytedeco.opencv.global.opencv_imgproc.warpPerspective;
import static org.oclvision.warp.Interpolation.AREA;
import static org.oclvision.warp.Interpolation.CUBIC;
import static org.oclvision.warp.Interpolation.LINEAR;
import static org.oclvision.warp.Interpolation.NEAREST;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.bytedeco.opencv.opencv_core.Mat;
import org.bytedeco.opencv.opencv_core.Point2f;
import org.bytedeco.opencv.opencv_core.Scalar;
import org.bytedeco.opencv.opencv_core.Size;
import org.oclvision.HostImage;
import org.oclvision.PixelFormat;
import org.oclvision.opencv.ImageFiles;
import org.oclvision.opencv.Mats;
import org.oclvision.testing.SharedData;
import org.oclvision.testing.TestDevices;
import org.oclvision.testing.TestImages;
import org.testng.annotations.Test;

/** OpenCV's warps snap positions to 1/32 pixel, so only its resizing agrees on noise. */
public class OpenCvAgreementTest {
  private static final Map<Interpolation, Integer> FLAGS =
      Map.of(NEAREST, INTER_NEAREST, LINEAR, INTER_LINEAR, CUBIC, INTER_CUBIC, AREA, INTER_AREA);

  @Test
  public void resizing() {
    HostImage image = TestImages.noise(301, 203, PixelFormat.BGR8, 1);
    try (Warper warper = Warper.create(TestDevices.best());
        Mat source = Mats.copyOf(image);
        Mat theirs = new Mat()) {
      for (Interpolation filter : Interpolation.values()) {
        for (Size size : List.of(new Size(69, 47), new Size(211, 101), new Size(487, 311))) {
          // When enlarging, OpenCV's "area" is another filter.
          if (filter != AREA || size.width() < image.width()) {
            resize(source, theirs, size, 0, 0, FLAGS.get(filter));
            Warp warp = Warp.resize(size.width(), size.height()).interpolation(filter);
            assertThat(difference(warper.apply(warp, image), theirs, NORM_INF))
                .as("%s to %s", filter, size.width())
                .isLessThanOrEqualTo(filter == NEAREST ? 0 : 1);
          }
        }
      }
    }
  }

  @Test
  public void photos() throws IOException {
    double[] tilt = {0.9, 0.1, 12, -0.05, 1.1, 7, 2e-4, -1e-4, 1};
    try (Warper warper = Warper.create(TestDevices.best());
        Stream<Path> files = Files.list(SharedData.path("hog/people"))) {
      List<Path> photos = files.filter(file -> file.toString().matches(".*(jpg|png)")).toList();
      assertThat(photos).isNotEmpty();
      for (Path photo : photos) {
        HostImage image = ImageFiles.read8Bit(photo);
        Point2f centre = new Point2f((image.width() - 1) / 2f, (image.height() - 1) / 2f);
        try (Mat source = Mats.copyOf(image);
            Mat theirs = new Mat()) {
          for (Interpolation filter : List.of(LINEAR, CUBIC)) {
            int flag = FLAGS.get(filter);
            Mat turn = getRotationMatrix2D(centre, 30, 1);
            warpAffine(source, theirs, turn, source.size(), flag, BORDER_CONSTANT, new Scalar());
            assertClose(warper.apply(Warp.rotate(30).interpolation(filter), image), theirs, photo);
            Mat matrix = new Mat(tilt).reshape(1, 3).clone();
            warpPerspective(
                source, theirs, matrix, source.size(), flag, BORDER_CONSTANT, new Scalar());
            assertClose(
                warper.apply(Warp.matrix(tilt).interpolation(filter), image), theirs, photo);
          }
        }
      }
    }
  }

  private static void assertClose(HostImage ours, Mat theirs, Path photo) {
    double largest = difference(ours, theirs, NORM_INF);
    double mean = difference(ours, theirs, NORM_L1) / theirs.total() / theirs.channels();
    assertThat(largest).as("%s", photo).isLessThanOrEqualTo(8);
    assertThat(mean).as("%s", photo).isLessThanOrEqualTo(0.3);
  }

  private static double difference(HostImage ours, Mat theirs, int kind) {
    try (Mat mine = Mats.copyOf(ours)) {
      return norm(mine, theirs, kind, null);
    }
  }
}
