package org.oclvision.pose;

/** A point of the body. Left and right are the person's own. No layout has them all. */
public enum BodyPart {
  NOSE,
  NECK,
  RIGHT_SHOULDER,
  RIGHT_ELBOW,
  RIGHT_WRIST,
  LEFT_SHOULDER,
  LEFT_ELBOW,
  LEFT_WRIST,
  MID_HIP,
  RIGHT_HIP,
  RIGHT_KNEE,
  RIGHT_ANKLE,
  LEFT_HIP,
  LEFT_KNEE,
  LEFT_ANKLE,
  RIGHT_EYE,
  LEFT_EYE,
  RIGHT_EAR,
  LEFT_EAR,
  LEFT_BIG_TOE,
  LEFT_SMALL_TOE,
  LEFT_HEEL,
  RIGHT_BIG_TOE,
  RIGHT_SMALL_TOE,
  RIGHT_HEEL,
  /** The top of the head. */
  HEAD,
  CHEST;

  boolean isOnFoot() {
    return compareTo(LEFT_BIG_TOE) >= 0 && compareTo(RIGHT_HEEL) <= 0;
  }
}
