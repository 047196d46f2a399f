package org.oclvision.net;

import static org.bytedeco.opencv.global.opencv_imgproc.resize;

import java.util.List;
import org.bytedeco.opencv.opencv_core.Mat;
import org.bytedeco.opencv.opencv_core.Size;
import org.oclvision.HostImage;
import org.oclvision.opencv.ImageFiles;
import org.oclvision.opencv.Mats;
import org.oclvision.testing.SharedData;

/** The shared photos as networks take them. */
final class Photos {
  private Photos() {}

  /** {@code (sample - mean) * scale}, in BGR order. One channel is the green one. */
  static Tensor batch(
      List<Integer> numbers, int channels, int width, int height, double mean, double scale) {
    float[] values = new float[numbers.size() * channels * height * width];
    int next = 0;
    for (int number : numbers) {
      HostImage photo =
          ImageFiles.read8Bit(
              SharedData.path("nets/photos/COCO_val2014_000000000" + number + ".jpg"));
      try (Mat original = Mats.copyOf(photo);
          Mat resized = new Mat();
          Size size = new Size(width, height)) {
        resize(original, resized, size);
        HostImage image = Mats.view(resized);
        for (int i = 0; i < channels * height * width; i++) {
          int channel = channels == 1 ? 1 : i / width / height;
          values[next++] =
              (float) ((image.sample(i % width, i / width % height, channel) - mean) * scale);
        }
      }
    }
    return new Tensor(List.of(numbers.size(), channels, height, width), values);
  }
}
