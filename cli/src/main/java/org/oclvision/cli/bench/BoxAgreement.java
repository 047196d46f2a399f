package org.oclvision.cli.bench;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.oclvision.hog.Detection;

/**
 * How two lists of detections compare.
 *
 * @param shared how many boxes are in both
 * @param scoreDifference the greatest among those
 * @param unshared the boxes that are in only one
 */
public record BoxAgreement(int shared, double scoreDifference, List<Detection> unshared) {
  static final double SCORE_TOLERANCE = 1e-4;

  /** Boxes are the same if their corners are. */
  public static BoxAgreement of(List<Detection> first, List<Detection> second) {
    Map<List<Integer>, Detection> left = byBox(first);
    Map<List<Integer>, Detection> right = byBox(second);
    List<List<Integer>> shared = left.keySet().stream().filter(right::containsKey).toList();
    double difference =
        shared.stream()
            .mapToDouble(box -> Math.abs(left.remove(box).score() - right.remove(box).score()))
            .max()
            .orElse(0);
    List<Detection> rest = Stream.concat(left.values().stream(), right.values().stream()).toList();
    return new BoxAgreement(shared.size(), difference, rest);
  }

  /** A window that scores within the tolerance of a threshold of 0 may fall on either side. */
  boolean isWithinTolerance() {
    return scoreDifference <= SCORE_TOLERANCE
        && unshared.stream().allMatch(box -> Math.abs(box.score()) <= SCORE_TOLERANCE);
  }

  String describe(String things) {
    return shared + " of " + (shared + unshared.size()) + " " + things + " shared";
  }

  private static Map<List<Integer>, Detection> byBox(List<Detection> detections) {
    Map<List<Integer>, Detection> boxes = new HashMap<>();
    for (Detection found : detections) {
      List<Integer> box = List.of(found.x(), found.y(), found.width(), found.height());
      boxes.merge(box, found, (one, other) -> one.score() >= other.score() ? one : other);
    }
    return boxes;
  }
}
