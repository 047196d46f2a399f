package org.oclvision.hog;

import java.awt.Rectangle;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.oclvision.hog.HogGeometry.Extent;

/** The quadratic definitions of the groupings that OpenCV cannot check in full. */
final class NaiveGrouping {
  private NaiveGrouping() {}

  static List<Detection> suppressOverlaps(List<Hit> hits, double iou) {
    List<Hit> left = new ArrayList<>(hits);
    left.sort(
        Comparator.comparingDouble((Hit hit) -> -hit.score())
            .thenComparingInt(Hit::y)
            .thenComparingInt(Hit::x)
            .thenComparingInt(Hit::width)
            .thenComparingInt(Hit::height));
    List<Detection> kept = new ArrayList<>();
    while (!left.isEmpty()) {
      int before = left.size();
      Hit best = left.remove(0);
      left.removeIf(other -> overlap(best, other) > iou);
      kept.add(
          new Detection(
              best.x(), best.y(), best.width(), best.height(), best.score(), before - left.size()));
    }
    return kept;
  }

  private static double overlap(Hit a, Hit b) {
    Rectangle both =
        new Rectangle(a.x(), a.y(), a.width(), a.height())
            .intersection(new Rectangle(b.x(), b.y(), b.width(), b.height()));
    double shared = both.isEmpty() ? 0 : both.width * both.height;
    return shared / (a.width() * a.height() + b.width() * b.height() - shared);
  }

  static List<Detection> meanShift(List<Hit> hits, Extent window, double threshold) {
    List<double[]> modes = new ArrayList<>();
    int[] members = new int[hits.size()];
    for (Hit hit : hits) {
      double[] point = step(hits, position(hit));
      for (int i = 0; i < 100; i++) {
        double[] previous = point;
        point = step(hits, previous);
        if (squaredDistance(previous, point) <= 1e-5) {
          break;
        }
      }
      int mode = 0;
      while (mode < modes.size() && squaredDistance(modes.get(mode), point) >= 1) {
        mode++;
      }
      if (members[mode]++ == 0) {
        modes.add(point);
      }
    }
    List<Detection> kept = new ArrayList<>();
    for (int i = 0; i < modes.size(); i++) {
      double[] mode = modes.get(i);
      double density = hits.stream().mapToDouble(hit -> kernel(hit, mode)).sum();
      int width = (int) (window.width() * Math.exp(mode[2]));
      int height = (int) (window.height() * Math.exp(mode[2]));
      int x = (int) (mode[0] - (width >> 1));
      int y = (int) (mode[1] - (height >> 1));
      if (density > threshold) {
        kept.add(new Detection(x, y, width, height, density, members[i]));
      }
    }
    return kept;
  }

  private static double[] step(List<Hit> hits, double[] from) {
    double[] sums = new double[3];
    double[] totals = new double[3];
    for (Hit hit : hits) {
      double[] point = position(hit);
      double[] bandwidth = bandwidth(point);
      double kernel = kernel(hit, from);
      for (int axis = 0; axis < 3; axis++) {
        sums[axis] += kernel * point[axis] / bandwidth[axis];
        totals[axis] += kernel / bandwidth[axis];
      }
    }
    return new double[] {sums[0] / totals[0], sums[1] / totals[1], sums[2] / totals[2]};
  }

  private static double kernel(Hit hit, double[] at) {
    double[] point = position(hit);
    double[] bandwidth = bandwidth(point);
    return hit.score()
        * Math.exp(-squaredDistance(point, at) / 2)
        / Math.sqrt(bandwidth[0] + bandwidth[1] + bandwidth[2]);
  }

  private static double squaredDistance(double[] from, double[] to) {
    double[] bandwidth = bandwidth(from);
    double sum = 0;
    for (int axis = 0; axis < 3; axis++) {
      sum += Math.pow((to[axis] - from[axis]) / bandwidth[axis], 2);
    }
    return sum;
  }

  private static double[] position(Hit hit) {
    return new double[] {
      Math.rint(hit.x() + hit.width() / 2.0),
      Math.rint(hit.y() + hit.height() / 2.0),
      Math.log(hit.scale())
    };
  }

  private static double[] bandwidth(double[] point) {
    double scale = Math.exp(point[2]);
    return new double[] {8 * scale, 16 * scale, Math.log(1.3)};
  }
}
