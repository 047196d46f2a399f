package org.oclvision.hog;

import java.nio.file.Path;
import java.util.Random;
import org.bytedeco.opencv.global.opencv_imgcodecs;
import org.oclvision.HostImage;
import org.oclvision.PixelFormat;
import org.oclvision.opencv.Mats;
import org.oclvision.testing.SharedData;

/** Images for HOG's tests. */
final class HogScenes {
  private HogScenes() {}

  static HostImage photo(String name) {
    return photo(SharedData.path("hog/" + name), opencv_imgcodecs.IMREAD_COLOR);
  }

  static HostImage photo(Path file, int mode) {
    return Mats.view(opencv_imgcodecs.imread(file.toString(), mode));
  }

  /** Waves, flat patches and faint noise: all directions, zero gradients, and many ties. */
  static HostImage textured(int width, int height, PixelFormat format, long seed) {
    Random random = new Random(seed);
    int channels = format.channels();
    double[] waves = random.doubles(4 * channels, -0.3, 0.3).toArray();
    byte[] samples = new byte[width * height * channels];
    for (int i = 0; i < samples.length; i++) {
      int c = i % channels * 4;
      int x = i / channels % width;
      int y = i / channels / width;
      double wave =
          Math.sin(x * waves[c] + y * waves[c + 1]) * Math.cos(x * waves[c + 2] - y * waves[c + 3]);
      int value =
          switch ((x / 23 + y / 17) % 4) {
            case 0 -> 40 + random.nextInt(3);
            case 1 -> x % 46 < 23 ? 0 : 255;
            default -> (int) (125 + 120 * wave) + random.nextInt(4);
          };
      samples[i] = (byte) value;
    }
    return HostImage.of(samples, width, height, format);
  }
}
