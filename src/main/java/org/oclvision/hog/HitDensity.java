package org.oclvision.hog;

import static org.oclvision.hog.ScalePoint.BANDWIDTH_LOG_SCALE;
import static org.oclvision.hog.ScalePoint.BANDWIDTH_X;
import static org.oclvision.hog.ScalePoint.BANDWIDTH_Y;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A sum of Gaussians, one for each hit. Hits lie on a grid in each pyramid level and the kernel is
 * separable, so a sample costs one exponential per nearby row and column rather than per hit.
 * Immutable.
 */
final class HitDensity {
  /** In squared bandwidths. At six bandwidths the kernel is 1.5e-8 of its peak. */
  private static final double SQUARED_REACH = 36;

  /** The density at a point, and where one mean-shift step from it leads. */
  record Sample(double density, ScalePoint uphill) {}

  private final List<Level> levels = new ArrayList<>();

  /** Takes each distinct position with its weight, which must not be negative. */
  HitDensity(Map<ScalePoint, Double> weights) {
    Map<Double, List<ScalePoint>> byScale = new TreeMap<>();
    for (ScalePoint point : weights.keySet()) {
      byScale.computeIfAbsent(point.logScale(), unused -> new ArrayList<>()).add(point);
    }
    for (List<ScalePoint> points : byScale.values()) {
      points.sort(Comparator.comparingDouble(ScalePoint::y).thenComparingDouble(ScalePoint::x));
      levels.add(new Level(points, weights));
    }
  }

  Sample at(ScalePoint point) {
    Sums sums = new Sums();
    for (Level level : levels) {
      level.addTo(sums, point);
    }
    if (sums.density == 0) {
      return new Sample(0, point);
    }
    return new Sample(
        sums.density,
        new ScalePoint(
            point.x() + sums.pullX / sums.densityOverScale,
            point.y() + sums.pullY / sums.densityOverScale,
            point.logScale() + sums.pullLogScale / sums.density));
  }

  /** A step weights each axis by the inverse of its bandwidth, which in x and y is the scale's. */
  private static final class Sums {
    private double density;
    private double densityOverScale;
    private double pullX;
    private double pullY;
    private double pullLogScale;

    /** Scratch space: the kernel at each of a level's nearby columns. */
    private double[] columnKernel = new double[32];
  }

  /** The hits of one scale, as a sparse matrix in compressed rows. */
  private static final class Level {
    private final double logScale;
    private final double scale;
    private final double[] columnX;
    private final double[] rowY;
    private final int[] rowStart;
    private final int[] column;
    private final double[] weight;

    Level(List<ScalePoint> rowByRow, Map<ScalePoint, Double> weights) {
      logScale = rowByRow.get(0).logScale();
      scale = rowByRow.get(0).scale();
      columnX = rowByRow.stream().mapToDouble(ScalePoint::x).distinct().sorted().toArray();
      rowY = rowByRow.stream().mapToDouble(ScalePoint::y).distinct().toArray();
      rowStart = new int[rowY.length + 1];
      column = new int[rowByRow.size()];
      weight = new double[rowByRow.size()];
      double norm = Math.sqrt((BANDWIDTH_X + BANDWIDTH_Y) * scale + BANDWIDTH_LOG_SCALE);
      for (int i = 0; i < weight.length; i++) {
        ScalePoint point = rowByRow.get(i);
        column[i] = firstAtLeast(columnX, point.x());
        weight[i] = weights.getOrDefault(point, 0.0) / norm;
        rowStart[firstAtLeast(rowY, point.y()) + 1] = i + 1;
      }
    }

    void addTo(Sums sums, ScalePoint point) {
      double dz = (logScale - point.logScale()) / BANDWIDTH_LOG_SCALE;
      if (dz * dz >= SQUARED_REACH) {
        return;
      }
      double reach = Math.sqrt(SQUARED_REACH - dz * dz);
      double bandwidthX = BANDWIDTH_X * scale;
      double bandwidthY = BANDWIDTH_Y * scale;
      int firstColumn = firstAtLeast(columnX, point.x() - reach * bandwidthX);
      int endColumn = firstColumn;
      while (endColumn < columnX.length && columnX[endColumn] <= point.x() + reach * bandwidthX) {
        endColumn++;
      }
      if (endColumn == firstColumn) {
        return;
      }
      if (sums.columnKernel.length < endColumn - firstColumn) {
        sums.columnKernel = new double[2 * (endColumn - firstColumn)];
      }
      double[] columnKernel = sums.columnKernel;
      for (int i = firstColumn; i < endColumn; i++) {
        columnKernel[i - firstColumn] = gaussian((columnX[i] - point.x()) / bandwidthX);
      }
      double density = 0;
      double pullX = 0;
      double pullY = 0;
      int row = firstAtLeast(rowY, point.y() - reach * bandwidthY);
      for (; row < rowY.length && rowY[row] <= point.y() + reach * bandwidthY; row++) {
        double rowDensity = 0;
        double rowPull = 0;
        int end = rowStart[row + 1];
        for (int i = firstInRow(row, firstColumn); i < end && column[i] < endColumn; i++) {
          double share = weight[i] * columnKernel[column[i] - firstColumn];
          rowDensity += share;
          rowPull += share * (columnX[column[i]] - point.x());
        }
        if (rowDensity > 0) {
          double dy = rowY[row] - point.y();
          double rowKernel = gaussian(dy / bandwidthY);
          density += rowKernel * rowDensity;
          pullX += rowKernel * rowPull;
          pullY += rowKernel * rowDensity * dy;
        }
      }
      double levelKernel = gaussian(dz);
      sums.density += levelKernel * density;
      sums.densityOverScale += levelKernel * density / scale;
      sums.pullX += levelKernel * pullX / scale;
      sums.pullY += levelKernel * pullY / scale;
      sums.pullLogScale += levelKernel * density * (logScale - point.logScale());
    }

    private int firstInRow(int row, int firstColumn) {
      // Only as many columns as the row lacks can be missing before this one, so a full row needs
      // no search.
      int start = rowStart[row];
      int end = rowStart[row + 1];
      int from = Math.max(start, end - (columnX.length - firstColumn));
      int to = Math.min(end, start + firstColumn);
      return insertionPoint(Arrays.binarySearch(column, from, to, firstColumn));
    }

    private static int firstAtLeast(double[] sorted, double value) {
      return insertionPoint(Arrays.binarySearch(sorted, value));
    }

    private static int insertionPoint(int searchResult) {
      return searchResult < 0 ? -searchResult - 1 : searchResult;
    }

    private static double gaussian(double bandwidths) {
      return Math.exp(-0.5 * bandwidths * bandwidths);
    }
  }
}
