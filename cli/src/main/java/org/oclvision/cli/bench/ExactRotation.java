package org.oclvision.cli.bench;

import java.util.Locale;
import java.util.stream.IntStream;
import org.oclvision.HostImage;
import org.oclvision.SampleType;
import org.oclvision.cli.support.SampleValues;

/** A cubic rotation in doubles, with a border of zeros, to measure results against. */
final class ExactRotation {
  private static final double A = -0.75;

  private final HostImage image;
  private final int channels;
  private final float[] expected;

  /** In levels of the sample type. */
  record Difference(double largest, double mean) {
    @Override
    public String toString() {
      return String.format(Locale.ROOT, "at most %.3g, mean %.3g", largest, mean);
    }
  }

  ExactRotation(HostImage image, double degrees) {
    this.image = image;
    channels = image.format().channels();
    float[] samples = SampleValues.of(image);
    expected = new float[samples.length];
    double cos = Math.cos(Math.toRadians(degrees));
    double sin = Math.sin(Math.toRadians(degrees));
    double middleX = (image.width() - 1) / 2.0;
    double middleY = (image.height() - 1) / 2.0;
    IntStream.range(0, image.width() * image.height())
        .parallel()
        .forEach(
            pixel -> {
              int row = pixel / image.width();
              double x = pixel % image.width() - middleX;
              double y = row - middleY;
              evaluate(samples, pixel, middleX + cos * x - sin * y, middleY + sin * x + cos * y);
            });
  }

  Difference differenceOf(HostImage result) {
    float[] samples = SampleValues.of(result);
    double largest = 0;
    double sum = 0;
    for (int i = 0; i < expected.length; i++) {
      double difference = Math.abs(samples[i] - expected[i]);
      largest = Math.max(largest, difference);
      sum += difference;
    }
    return new Difference(largest, sum / expected.length);
  }

  /** One level, or for floats the same share of the largest value as 16 bits give. */
  double tolerance() {
    if (image.format().sampleType() != SampleType.FLOAT32) {
      return 1;
    }
    return IntStream.range(0, expected.length)
            .mapToDouble(i -> Math.abs(expected[i]))
            .max()
            .orElse(0)
        / 65535;
  }

  private void evaluate(float[] samples, int pixel, double x, double y) {
    int left = (int) Math.floor(x) - 1;
    int top = (int) Math.floor(y) - 1;
    double[] sums = new double[channels];
    for (int row = Math.max(0, top); row < Math.min(image.height(), top + 4); row++) {
      for (int column = Math.max(0, left); column < Math.min(image.width(), left + 4); column++) {
        double weight = keys(Math.abs(column - x)) * keys(Math.abs(row - y));
        for (int c = 0; c < channels; c++) {
          sums[c] += weight * samples[(row * image.width() + column) * channels + c];
        }
      }
    }
    SampleType type = image.format().sampleType();
    for (int c = 0; c < channels; c++) {
      double saturated = Math.max(0, Math.min(type == SampleType.UINT8 ? 255 : 65535, sums[c]));
      expected[pixel * channels + c] = (float) (type == SampleType.FLOAT32 ? sums[c] : saturated);
    }
  }

  private static double keys(double d) {
    return d <= 1 ? ((A + 2) * d - (A + 3)) * d * d + 1 : A * (((d - 5) * d + 8) * d - 4);
  }
}
