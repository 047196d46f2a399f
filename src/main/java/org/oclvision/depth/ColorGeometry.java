package org.oclvision.depth;

/** Which version of the colour image the registered depth lines up with. */
public enum ColorGeometry {
  /** The frame as the camera delivers it. This is the default, as it needs no further step. */
  RAW,
  /** The frame after undistortion with the same camera matrix, as in iai_kinect2. */
  UNDISTORTED
}
