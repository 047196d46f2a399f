package org.oclvision.pose;

import java.util.List;
import java.util.Optional;

/**
 * One skeleton.
 *
 * @param keypoints the parts that were found, in the layout's order
 * @param score the mean score of all the layout's parts and limbs, where missing ones count as 0
 */
public record Person(BodyLayout layout, List<Keypoint> keypoints, float score) {
  /** Copies the list, and refuses a part that the layout lacks. */
  public Person {
    keypoints = List.copyOf(keypoints);
    for (Keypoint keypoint : keypoints) {
      if (!layout.parts().contains(keypoint.part())) {
        throw new IllegalArgumentException(layout + " has no " + keypoint.part());
      }
    }
  }

  /** Empty if the part was not found, or the layout lacks it. */
  public Optional<Keypoint> keypoint(BodyPart part) {
    return keypoints.stream().filter(keypoint -> keypoint.part() == part).findFirst();
  }

  /** As OpenPose has it: x, y and score for each of the layout's parts, and zeros if missing. */
  public float[] toArray() {
    float[] values = new float[3 * layout.parts().size()];
    for (Keypoint keypoint : keypoints) {
      int at = 3 * layout.parts().indexOf(keypoint.part());
      values[at] = keypoint.x();
      values[at + 1] = keypoint.y();
      values[at + 2] = keypoint.score();
    }
    return values;
  }
}
