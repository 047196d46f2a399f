package org.oclvision.hog;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.DoubleSupplier;
import org.oclvision.hog.HogGeometry.Extent;

/** Hits as a detector makes them: on each level's grid, in level order and then row by row. */
final class GeneratedHits {
  static final Extent WINDOW = new Extent(64, 128);

  private GeneratedHits() {}

  /** Clumps that touch and nest, all at positive coordinates, with scores that often tie. */
  static List<Hit> clusters(Random random, int clusters, int largest, int spread) {
    List<Hit> hits = new ArrayList<>();
    int stride = 1 << random.nextInt(4);
    for (int cluster = 0; cluster < clusters; cluster++) {
      double x = 400 + random.nextInt(spread);
      double y = 600 + random.nextInt(spread);
      int level = random.nextInt(20);
      for (int i = random.nextInt(largest); i >= 0; i--) {
        double scale = Math.pow(1.05, level + random.nextInt(6));
        int column = (int) (x / scale - 32 + random.nextGaussian() * 6) / stride;
        int row = (int) (y / scale - 64 + random.nextGaussian() * 10) / stride;
        hits.add(at(column * stride, row * stride, scale, (1 + random.nextInt(200)) / 64.0));
      }
    }
    hits.sort(
        Comparator.comparingDouble(Hit::scale).thenComparingInt(Hit::y).thenComparingInt(Hit::x));
    return hits;
  }

  /** Every window of an image's pyramid. */
  static List<Hit> flood(int width, int height, int stride, DoubleSupplier scores) {
    List<Hit> hits = new ArrayList<>();
    for (double scale = 1; width / scale >= 64 && height / scale >= 128; scale *= 1.05) {
      for (int y = 0; y + 128 <= height / scale; y += stride) {
        for (int x = 0; x + 64 <= width / scale; x += stride) {
          hits.add(at(x, y, scale, scores.getAsDouble()));
        }
      }
    }
    return hits;
  }

  static Hit at(int x, int y, double scale, double score) {
    return new Hit(
        (int) Math.rint(x * scale),
        (int) Math.rint(y * scale),
        (int) Math.rint(WINDOW.width() * scale),
        (int) Math.rint(WINDOW.height() * scale),
        scale,
        score);
  }
}
