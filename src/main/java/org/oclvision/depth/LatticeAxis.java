package org.oclvision.depth;

import java.nio.FloatBuffer;

/**
 * One axis of the lattice of rays that sample the depth image. The lattice spans all that the depth
 * camera sees. In its core, which the colour camera sees too, rays are an output pixel apart.
 * Further out only very near things reach the output, so the steps are longer there.
 *
 * @param before how many rays come before the core
 */
record LatticeAxis(
    int before, int core, int after, double firstCoreRay, double coreStep, double outerStep) {

  /** A range of one of the rays' coordinates. */
  record Extent(double low, double high) {
    static final Extent NONE = new Extent(Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY);

    Extent with(double value) {
      return new Extent(Math.min(low, value), Math.max(high, value));
    }

    Extent widenedBy(double fraction) {
      return new Extent(low - fraction * length(), high + fraction * length());
    }

    /** The part inside {@code bounds}, which may be a single point. */
    Extent within(Extent bounds) {
      return new Extent(bounds.nearestTo(low), bounds.nearestTo(high));
    }

    double length() {
      return high - low;
    }

    private double nearestTo(double value) {
      return Math.max(low, Math.min(high, value));
    }
  }

  /**
   * Lays the rays out.
   *
   * @param anchor a ray of the core, if that reached far enough
   * @param depthPixels the depth image's size along this axis
   */
  static LatticeAxis of(Extent seen, Extent core, double anchor, double step, int depthPixels) {
    double first = anchor + (Math.floor((core.low() - anchor) / step) - 1) * step;
    int count = (int) Math.ceil((core.high() - first) / step) + 2;
    double before = Math.max(0, first - seen.low());
    double after = Math.max(0, seen.high() - (first + (count - 1) * step));
    double outerStep = Math.max(step, (before + after) / depthPixels);
    return new LatticeAxis(
        (int) Math.ceil(before / outerStep),
        count,
        (int) Math.ceil(after / outerStep),
        first,
        step,
        outerStep);
  }

  int count() {
    return before + core + after;
  }

  void writeTo(FloatBuffer rig) {
    rig.put(before).put(before + core - 1).put((float) firstCoreRay);
    rig.put((float) coreStep).put((float) outerStep);
  }
}
