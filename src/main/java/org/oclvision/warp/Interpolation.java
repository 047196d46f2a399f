package org.oclvision.warp;

/** How a pixel is made from those around its position in the source. */
public enum Interpolation {
  /** The nearest pixel, unchanged; halves go up. For labels and depth. */
  NEAREST(1),
  LINEAR(2),
  /** Keys' kernel with A = -0.75, as in OpenCV. Whole samples saturate; floats may overshoot. */
  CUBIC(4),
  /**
   * The mean of the area that a pixel covers, which shrinks without aliasing. Only for resizing.
   */
  AREA(0);

  private final int taps;

  Interpolation(int taps) {
    this.taps = taps;
  }

  /** Along each axis. */
  int taps() {
    return taps;
  }
}
