package org.oclvision.pose;

import java.util.List;

/** What people are assembled from. The peaks go part by part, in row order. */
record Candidates(List<Keypoint> peaks, List<Link> links) {
  /**
   * Two peaks that the field says may be one limb. The best sorts first.
   *
   * @param kind an index into the layout's limbs
   * @param from an index into the peaks, like {@code to}
   */
  record Link(int kind, int from, int to, float score, double rank) implements Comparable<Link> {
    static Link of(List<Keypoint> peaks, int kind, int from, int to, float score) {
      double ends = (double) peaks.get(from).score() + peaks.get(to).score();
      return new Link(kind, from, to, score, score + 0.1 * ends);
    }

    @Override
    public int compareTo(Link other) {
      int order = Double.compare(other.rank, rank);
      order = order != 0 ? order : Float.compare(other.score, score);
      order = order != 0 ? order : Integer.compare(other.kind, kind);
      order = order != 0 ? order : Integer.compare(other.from, from);
      return order != 0 ? order : Integer.compare(other.to, to);
    }
  }
}
