package org.oclvision.hog;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.oclvision.hog.HogGeometry.Extent;

/** OpenCV's {@code groupRectangles_meanshift}, in time that is linear in the hits. */
final class MeanShift {
  /** Up to this many hits each climb alone, as in OpenCV. More share their paths. */
  static final int MAX_LONE_CLIMBS = 1000;

  /** Where each hit's climb ended, in the order of the hits. */
  private final List<ScalePoint> ends;

  private final BoxTree tree;

  private MeanShift(List<ScalePoint> ends) {
    this.ends = ends;
    tree = new BoxTree(ends.size(), i -> edgesAround(ends.get(i), 0));
  }

  /** A hit weighs as much as it scores above {@code weightless}. */
  static List<Detection> group(List<Hit> hits, double weightless, Extent window, double threshold) {
    List<ScalePoint> starts = new ArrayList<>(hits.size());
    Map<ScalePoint, Double> weights = new HashMap<>();
    for (Hit hit : hits) {
      ScalePoint point = ScalePoint.of(hit);
      starts.add(point);
      weights.merge(point, hit.score() - weightless, Double::sum);
    }
    HitDensity density = new HitDensity(weights);
    Climbs climbs = new Climbs(density);
    List<ScalePoint> points =
        hits.size() > MAX_LONE_CLIMBS ? climbs.sharedEnds(starts) : climbs.loneEnds(starts);

    MeanShift peaks = new MeanShift(points);
    List<Detection> groups = new ArrayList<>();
    for (int i = 0; i < points.size(); i++) {
      if (!peaks.tree.isRemoved(i)) {
        ScalePoint peak = points.get(i);
        int members = peaks.claimAround(peak);
        double score = density.at(peak).density();
        if (score > threshold) {
          groups.add(boxAt(peak, window, score, members));
        }
      }
    }
    return groups;
  }

  /** Claims and counts the free climbs that ended within one bandwidth of the peak. */
  private int claimAround(ScalePoint peak) {
    return tree.removeWithin(
        edgesAround(peak, peak.scale()), other -> peak.squaredDistanceTo(ends.get(other)) < 1);
  }

  private static Detection boxAt(ScalePoint peak, Extent window, double score, int members) {
    int width = (int) (window.width() * peak.scale());
    int height = (int) (window.height() * peak.scale());
    int halfWidth = width / 2;
    int halfHeight = height / 2;
    return new Detection(
        (int) (peak.x() - halfWidth), (int) (peak.y() - halfHeight), width, height, score, members);
  }

  /** The box that reaches one bandwidth of this scale to each side. */
  private static int[] edgesAround(ScalePoint point, double scale) {
    double across = ScalePoint.BANDWIDTH_X * scale;
    double down = ScalePoint.BANDWIDTH_Y * scale;
    return new int[] {
      floor(point.x() - across),
      floor(point.y() - down),
      floor(point.x() + across),
      floor(point.y() + down)
    };
  }

  private static int floor(double value) {
    return (int) Math.floor(value);
  }
}
