package org.oclvision.hog;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.oclvision.hog.HogGeometry.Extent;

/** OpenCV's {@code groupRectangles_meanshift}, on the hits that score above zero. */
final class MeanShift {
  private static final int MAX_STEPS = 100;
  private static final double SETTLED_SQUARED_STEP = 1e-5;

  /** Where each hit's climb ended, in the order of the hits. */
  private final List<ScalePoint> ends;

  private final BoxTree tree;
  private final boolean[] claimed;
  private int claimedCount;

  private MeanShift(List<ScalePoint> ends) {
    this.ends = ends;
    int[] edges = new int[ends.size() * BoxTree.EDGES];
    for (int i = 0; i < ends.size(); i++) {
      BoxTree.put(edges, i, floor(ends.get(i).x()), floor(ends.get(i).y()), 0, 0);
    }
    tree = new BoxTree(edges);
    claimed = new boolean[ends.size()];
  }

  static List<Detection> group(List<Hit> hits, Extent window, double threshold) {
    List<ScalePoint> points = new ArrayList<>();
    Map<ScalePoint, Double> weights = new HashMap<>();
    for (Hit hit : hits) {
      if (hit.score() > 0) {
        ScalePoint point = ScalePoint.of(hit);
        points.add(point);
        weights.merge(point, hit.score(), Double::sum);
      }
    }
    HitDensity density = new HitDensity(weights);
    Map<ScalePoint, ScalePoint> climbs = new HashMap<>();
    points.replaceAll(point -> climbs.computeIfAbsent(point, start -> climb(density, start)));

    MeanShift peaks = new MeanShift(points);
    List<Detection> groups = new ArrayList<>();
    for (int i = 0; i < points.size(); i++) {
      if (!peaks.claimed[i]) {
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

  private static ScalePoint climb(HitDensity density, ScalePoint start) {
    ScalePoint point = density.at(start).uphill();
    for (int step = 0; step < MAX_STEPS; step++) {
      ScalePoint previous = point;
      point = density.at(previous).uphill();
      if (previous.squaredDistanceTo(point) <= SETTLED_SQUARED_STEP) {
        break;
      }
    }
    return point;
  }

  /** Claims and counts the free climbs that ended within one bandwidth of the peak. */
  private int claimAround(ScalePoint peak) {
    int left = floor(peak.x() - ScalePoint.BANDWIDTH_X * peak.scale());
    int right = floor(peak.x() + ScalePoint.BANDWIDTH_X * peak.scale());
    int top = floor(peak.y() - ScalePoint.BANDWIDTH_Y * peak.scale());
    int bottom = floor(peak.y() + ScalePoint.BANDWIDTH_Y * peak.scale());
    int before = claimedCount;
    tree.forEachWithin(
        new int[] {left, top, left, top},
        new int[] {right, bottom, right, bottom},
        other -> {
          if (!claimed[other] && peak.squaredDistanceTo(ends.get(other)) < 1) {
            claimed[other] = true;
            claimedCount++;
          }
        });
    return claimedCount - before;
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
