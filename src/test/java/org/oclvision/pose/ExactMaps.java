package org.oclvision.pose;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;

/** Resizing, peaks and limb scores in float64, on maps that are written out at full size. */
final class ExactMaps {
  /** A network's output for an input 8 times its size. */
  record Output(float[] values, int columns, int rows) {}

  /** In the maps' pixels. */
  record Peak(int part, double x, double y, double score) {}

  private final int width;
  private final int height;
  private final double pixelSize;
  private final double[][] maps;

  ExactMaps(BodyLayout layout, List<Output> outputs, int imageWidth, int imageHeight) {
    width = 8 * outputs.get(0).columns;
    height = 8 * outputs.get(0).rows;
    double zoom = zoom(outputs.get(0), imageWidth, imageHeight);
    pixelSize =
        Math.min(
            (imageWidth - 1.0) / (Math.round(zoom * imageWidth) - 1),
            (imageHeight - 1.0) / (Math.round(zoom * imageHeight) - 1));
    maps = new double[layout.channels()][width * height];
    for (Output output : outputs) {
      add(output, zoom(output, imageWidth, imageHeight) / zoom, 1.0 / outputs.size());
    }
  }

  double pixelSize() {
    return pixelSize;
  }

  double[] channel(int channel) {
    return maps[channel];
  }

  /** In row order. */
  List<Peak> peaks(int part, double threshold) {
    List<Peak> peaks = new ArrayList<>();
    for (int y = 1; y < height - 1; y++) {
      for (int x = 1; x < width - 1; x++) {
        double value = maps[part][y * width + x];
        boolean peak = value > threshold;
        for (int i = 0; i < 9 && peak; i++) {
          peak = i == 4 || value > maps[part][(y + i / 3 - 1) * width + x + i % 3 - 1];
        }
        if (peak) {
          peaks.add(centroid(part, x, y));
        }
      }
    }
    return peaks;
  }

  OptionalDouble limbScore(BodyLayout.Limb limb, Peak a, Peak b, Thresholds thresholds) {
    double dx = b.x - a.x;
    double dy = b.y - a.y;
    double length = Math.hypot(dx, dy);
    if (length <= 1e-6) {
      return OptionalDouble.empty();
    }
    long wanted = Math.round(Math.sqrt(5 * Math.max(Math.abs(dx), Math.abs(dy))));
    int samples = clamp(wanted, 5, 25);
    double sum = 0;
    int count = 0;
    for (int m = 0; m < samples; m++) {
      int pixel =
          clamp(Math.round(a.y + m * dy / samples), 0, height - 1) * width
              + clamp(Math.round(a.x + m * dx / samples), 0, width - 1);
      double along =
          (maps[limb.channel()][pixel] * dx + maps[limb.channel() + 1][pixel] * dy) / length;
      sum += along > thresholds.field() ? along : 0;
      count += along > thresholds.field() ? 1 : 0;
    }
    if ((double) count / samples > thresholds.fieldPercent() / 100.0) {
      return OptionalDouble.of(sum / count);
    }
    return length < Math.sqrt((double) width * height) / 150
        ? OptionalDouble.of(thresholds.peak() + 1e-6)
        : OptionalDouble.empty();
  }

  private Peak centroid(int part, int x, int y) {
    double mass = 0;
    double sumX = 0;
    double sumY = 0;
    for (int row = Math.max(0, y - 3); row <= Math.min(height - 1, y + 3); row++) {
      for (int column = Math.max(0, x - 3); column <= Math.min(width - 1, x + 3); column++) {
        double weight = Math.max(0, maps[part][row * width + column]);
        mass += weight;
        sumX += weight * column;
        sumY += weight * row;
      }
    }
    double shift = 0.5 / pixelSize;
    return new Peak(part, sumX / mass + shift, sumY / mass + shift, maps[part][y * width + x]);
  }

  private void add(Output output, double ratio, double share) {
    for (int y = 0; y < height; y++) {
      Taps down = Taps.at(y, ratio, output.rows);
      for (int x = 0; x < width; x++) {
        Taps across = Taps.at(x, ratio, output.columns);
        for (int channel = 0; channel < maps.length; channel++) {
          double sum = 0;
          for (int i = 0; i < 16; i++) {
            int row = channel * output.rows + down.cells[i / 4];
            float cell = output.values[row * output.columns + across.cells[i % 4]];
            sum += down.weights[i / 4] * across.weights[i % 4] * cell;
          }
          maps[channel][y * width + x] += share * sum;
        }
      }
    }
  }

  private record Taps(int[] cells, double[] weights) {
    static Taps at(int pixel, double ratio, int size) {
      double u = (pixel + 0.5) * ratio / 8 - 0.5;
      int j = clamp((long) Math.floor(u), 0, size - 1);
      double t = u - j;
      double t2 = t * t;
      double t3 = t2 * t;
      return new Taps(
          new int[] {Math.max(j - 1, 0), j, Math.min(j + 1, size - 1), Math.min(j + 2, size - 1)},
          new double[] {
            (-t3 + 2 * t2 - t) / 2,
            (3 * t3 - 5 * t2 + 2) / 2,
            (-3 * t3 + 4 * t2 + t) / 2,
            (t3 - t2) / 2
          });
    }
  }

  private static double zoom(Output output, int imageWidth, int imageHeight) {
    return Math.min(
        (8 * output.columns - 1.0) / (imageWidth - 1), (8 * output.rows - 1.0) / (imageHeight - 1));
  }

  private static int clamp(long value, int least, int most) {
    return (int) Math.max(least, Math.min(most, value));
  }
}
