package org.oclvision.hog;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.oclvision.hog.HogGeometry.Extent;

/**
 * How the many windows that fire on one object become one box. Immutable.
 *
 * <p>Every mode clips its boxes to the image last and drops those left empty. The best score comes
 * first; equal scores go from top to bottom, then left to right, then small to large.
 */
public final class Grouping implements Serializable {
  private static final long serialVersionUID = 1;

  private enum Mode {
    NONE,
    SIMILAR_BOXES,
    MEAN_SHIFT,
    SUPPRESS_OVERLAPS
  }

  private static final Grouping NONE = new Grouping(Mode.NONE, 0);

  private final Mode mode;
  private final double threshold;

  private Grouping(Mode mode, double threshold) {
    this.mode = mode;
    this.threshold = threshold;
  }

  /**
   * OpenCV's grouping, and with a threshold of 2 the default. Chains of boxes whose edges nearly
   * agree become their average, with the best of their scores. A group that lies inside a stronger
   * one is dropped.
   *
   * @param threshold a group needs more hits than this; 0 means {@link #none()}, as in OpenCV
   */
  public static Grouping similarBoxes(int threshold) {
    if (threshold < 0) {
      throw new IllegalArgumentException("a group threshold must be 0 or more, not " + threshold);
    }
    return threshold == 0 ? NONE : new Grouping(Mode.SIMILAR_BOXES, threshold);
  }

  /**
   * OpenCV's mean-shift grouping: a box for each peak in the density of hits over position and
   * scale, with that density as its score. A hit weighs as much as it scores. If the search's
   * threshold is negative, it weighs as much as it scores above that, so no weight is negative.
   *
   * @param threshold a peak needs a density above this; a lone hit has about a fifth of its score
   */
  public static Grouping meanShift(double threshold) {
    if (!Double.isFinite(threshold)) {
      throw new IllegalArgumentException("a density threshold must be finite, not " + threshold);
    }
    return new Grouping(Mode.MEAN_SHIFT, threshold);
  }

  /**
   * Greedy non-maximum suppression: from the best score down, each remaining hit is kept and
   * absorbs those that overlap it. A lone hit survives.
   *
   * @param iou a hit is absorbed when its intersection over union is above this, from 0 to 1
   */
  public static Grouping suppressOverlaps(double iou) {
    if (!(iou >= 0 && iou <= 1)) {
      throw new IllegalArgumentException("an overlap must be from 0 to 1, not " + iou);
    }
    return iou == 1 ? NONE : new Grouping(Mode.SUPPRESS_OVERLAPS, iou);
  }

  /** Every window that passed the threshold. */
  public static Grouping none() {
    return NONE;
  }

  /** Refuses a search's threshold that this mode cannot work with. */
  void requireSuits(double leastScore) {
    if (mode == Mode.MEAN_SHIFT && leastScore < -Float.MAX_VALUE) {
      throw new IllegalArgumentException(
          "mean-shift weighs hits by how far they are above the threshold, which cannot be "
              + leastScore);
    }
  }

  /** Takes hits in level order, then row by row, and returns an unmodifiable list. */
  List<Detection> apply(
      List<Hit> hits, double leastScore, Extent window, int imageWidth, int imageHeight) {
    if (hits.isEmpty()) {
      return List.of();
    }
    List<Detection> groups =
        switch (mode) {
          case NONE -> hits.stream().map(hit -> hit.standingFor(1)).toList();
          case SIMILAR_BOXES -> SimilarBoxes.group(hits, (int) threshold);
          case MEAN_SHIFT -> MeanShift.group(hits, Math.min(leastScore, 0), window, threshold);
          case SUPPRESS_OVERLAPS -> OverlapSuppression.group(hits, threshold);
        };
    List<Detection> clipped = new ArrayList<>(groups.size());
    for (Detection box : groups) {
      int x = Math.max(box.x(), 0);
      int y = Math.max(box.y(), 0);
      int width = Math.min(box.x() + box.width(), imageWidth) - x;
      int height = Math.min(box.y() + box.height(), imageHeight) - y;
      if (width > 0 && height > 0) {
        clipped.add(new Detection(x, y, width, height, box.score(), box.hits()));
      }
    }
    return BestFirst.sorted(clipped);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Grouping that
        && mode == that.mode
        && Double.compare(threshold, that.threshold) == 0;
  }

  @Override
  public int hashCode() {
    return 31 * mode.name().hashCode() + Double.hashCode(threshold);
  }

  @Override
  public String toString() {
    return switch (mode) {
      case NONE -> "none()";
      case SIMILAR_BOXES -> "similarBoxes(" + (int) threshold + ")";
      case MEAN_SHIFT -> "meanShift(" + threshold + ")";
      case SUPPRESS_OVERLAPS -> "suppressOverlaps(" + threshold + ")";
    };
  }
}
