package org.oclvision.hog;

/** A box's centre and the logarithm of its scale: the space in which mean-shift works. */
record ScalePoint(double x, double y, double logScale) {
  /** The kernel's standard deviations. Those in x and y are for scale 1, and grow with it. */
  static final double BANDWIDTH_X = 8;

  static final double BANDWIDTH_Y = 16;
  static final double BANDWIDTH_LOG_SCALE = Math.log(1.3);

  static ScalePoint of(Hit hit) {
    return new ScalePoint(
        Math.rint(hit.x() + hit.width() / 2.0),
        Math.rint(hit.y() + hit.height() / 2.0),
        Math.log(hit.scale()));
  }

  double scale() {
    return Math.exp(logScale);
  }

  /** In units of this point's bandwidths. */
  double squaredDistanceTo(ScalePoint other) {
    double scale = scale();
    double dx = (other.x - x) / (BANDWIDTH_X * scale);
    double dy = (other.y - y) / (BANDWIDTH_Y * scale);
    double dz = (other.logScale - logScale) / BANDWIDTH_LOG_SCALE;
    return dx * dx + dy * dy + dz * dz;
  }
}
