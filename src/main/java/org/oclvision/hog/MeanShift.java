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
    int[] edges = new int[ends.size() * BoxTree.EDGES];
    for (int i = 0; i < ends.size(); i++) {
      BoxTree.put(edges, i, floor(ends.get(i).x()), floor(ends.get(i).y()), 0, 0);
    }
    tree = new BoxTree(edges);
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
    int left = floor(peak.x() - ScalePoint.BANDWIDTH_X * peak.scale());
    int right = floor(peak.x() + ScalePoint.BANDWIDTH_X * peak.scale());
    int top = floor(peak.y() - ScalePoint.BANDWIDTH_Y * peak.scale());
    int bottom = floor(peak.y() + ScalePoint.BANDWIDTH_Y * peak.scale());
    return tree.removeWithin(
        new int[] {left, top, left, top},
        new int[] {right, bottom, right, bottom},
        other -> peak.squaredDistanceTo(ends.get(other)) < 1);
  }

  private static Detection boxAt(ScalePoint peak, Extent window, double score, int members) {
    int width = (int) (window.width() * peak.scale());
    int height = (int) (window.height() * peak.scale());
    int halfWidth = width / 2;
    int halfHeight = height / 2;
    return new Detection(
        (int) (peak.x() - halfWidth), (int) (peak.y() - halfHeight), width, height, score, members);
  }

  private static int floor(double value) {
    return (int) Math.floor(value);
  }
}
