package org.oclvision;

import java.awt.geom.Point2D;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Optional;

/**
 * A camera's intrinsics in OpenCV's model: a pinhole with radial and tangential distortion. Pixel
 * centres have whole coordinates, and a ray is named by its point (x, y, 1). Immutable.
 */
public final class Lens implements Serializable {
  private static final long serialVersionUID = 1;

  /** Rays 83 degrees off the axis. Past that a pinhole model describes no real lens. */
  private static final double WIDEST_RADIUS = 8;

  private static final double FOLD_SEARCH_STEP = 1.0 / 1024;
  private static final int PINHOLE_TERMS = 4;
  private static final int DISTORTION_TERMS = 8;
  private static final int NEWTON_STEPS = 50;

  /** fx, fy, cx, cy, k1, k2, p1, p2, k3, k4, k5, k6. */
  private final double[] terms;

  private final double foldRadius;

  private Lens(double[] terms) {
    this.terms = terms;
    this.foldRadius = findFold();
  }

  /**
   * A lens with focal lengths and a principal point in pixels.
   *
   * @param distortion nothing, or k1, k2, p1, p2 [, k3 [, k4, k5, k6]]
   */
  public static Lens of(double fx, double fy, double cx, double cy, double... distortion) {
    int count = distortion.length;
    if (count != 0 && count != 4 && count != 5 && count != DISTORTION_TERMS) {
      throw new IllegalArgumentException("a lens has 4, 5 or 8 distortion terms, not " + count);
    }
    double[] terms = Arrays.copyOf(new double[] {fx, fy, cx, cy}, PINHOLE_TERMS + DISTORTION_TERMS);
    System.arraycopy(distortion, 0, terms, PINHOLE_TERMS, count);
    for (int i = 0; i < terms.length; i++) {
      if (!Float.isFinite((float) terms[i])) {
        throw new IllegalArgumentException("a lens's terms must be finite, and one is " + terms[i]);
      }
      terms[i] += 0.0; // So that -0.0 equals 0.0.
    }
    if (!((float) fx > 0 && (float) fy > 0)) {
      throw new IllegalArgumentException(
          "focal lengths must be positive, not " + fx + " and " + fy);
    }
    return new Lens(terms);
  }

  public double fx() {
    return terms[0];
  }

  public double fy() {
    return terms[1];
  }

  public double cx() {
    return terms[2];
  }

  public double cy() {
    return terms[3];
  }

  /** All eight terms: k1, k2, p1, p2, k3, k4, k5, k6. Those that were not given are zero. */
  public double[] distortion() {
    return Arrays.copyOfRange(terms, PINHOLE_TERMS, terms.length);
  }

  public boolean isDistorted() {
    return Arrays.stream(distortion()).anyMatch(term -> term != 0);
  }

  /** The lens of the undistorted image. */
  public Lens withoutDistortion() {
    return of(fx(), fy(), cx(), cy());
  }

  /** The lens of the image resized by these factors, whose outer edges stay where they are. */
  public Lens scaled(double horizontally, double vertically) {
    return of(
        fx() * horizontally,
        fy() * vertically,
        cx() * horizontally + (horizontally - 1) / 2,
        cy() * vertically + (vertically - 1) / 2,
        distortion());
  }

  /**
   * How far from the axis the model holds, as the length of a ray's (x, y); at most 8. Further out
   * the polynomial turns back, and would put rays that the camera cannot see inside its image.
   */
  public double foldRadius() {
    return foldRadius;
  }

  /** Where the ray through (x, y, 1) lands, in pixels. See {@link #foldRadius}. */
  public Point2D project(double x, double y) {
    double r2 = x * x + y * y;
    double p1 = terms[6];
    double p2 = terms[7];
    double scale = radialFactor(r2) + 2 * (p2 * x + p1 * y);
    return new Point2D.Double(
        fx() * (scale * x + p2 * r2) + cx(), fy() * (scale * y + p1 * r2) + cy());
  }

  /** The (x, y) of the ray that lands on a pixel; empty if none within the fold radius does. */
  public Optional<Point2D> unproject(double column, double row) {
    double nudge = 1e-7;
    double x = 0;
    double y = 0;
    for (int step = 0; step < NEWTON_STEPS; step++) {
      Point2D at = project(x, y);
      if (at.distance(column, row) < 1e-9) {
        return Optional.of(new Point2D.Double(x, y));
      }
      Point2D right = project(x + nudge, y);
      Point2D below = project(x, y + nudge);
      double a = right.getX() - at.getX();
      double b = below.getX() - at.getX();
      double c = right.getY() - at.getY();
      double d = below.getY() - at.getY();
      double scale = nudge / (a * d - b * c);
      double dx = scale * (d * (column - at.getX()) - b * (row - at.getY()));
      double dy = scale * (a * (row - at.getY()) - c * (column - at.getX()));
      // Going at most halfway to the fold keeps the search where the model has one answer.
      double damping = Math.min(1, (foldRadius - Math.hypot(x, y)) / 2 / Math.hypot(dx, dy));
      x += damping * dx;
      y += damping * dy;
    }
    return Optional.empty();
  }

  /** The twelve terms as kernels take them: fx, fy, cx, cy, and then {@link #distortion}. */
  public float[] toFloatArray() {
    float[] floats = new float[terms.length];
    for (int i = 0; i < terms.length; i++) {
      floats[i] = (float) terms[i];
    }
    return floats;
  }

  private double radialFactor(double r2) {
    return (1 + r2 * (terms[4] + r2 * (terms[5] + r2 * terms[8])))
        / (1 + r2 * (terms[9] + r2 * (terms[10] + r2 * terms[11])));
  }

  /** Walks outwards in the direction where the tangential terms pull inwards the most. */
  private double findFold() {
    double inwards = 3 * Math.hypot(terms[6], terms[7]);
    double reached = 0;
    for (int step = 1; step * FOLD_SEARCH_STEP <= WIDEST_RADIUS; step++) {
      double radius = step * FOLD_SEARCH_STEP;
      double distorted = radius * (radialFactor(radius * radius) - inwards * radius);
      if (!(distorted > reached)) {
        return Math.max(0, step - 2) * FOLD_SEARCH_STEP;
      }
      reached = distorted;
    }
    return WIDEST_RADIUS;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Lens lens && Arrays.equals(terms, lens.terms);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(terms);
  }

  @Override
  public String toString() {
    return "Lens[fx=%s, fy=%s, cx=%s, cy=%s, distortion=%s]"
        .formatted(fx(), fy(), cx(), cy(), Arrays.toString(distortion()));
  }
}
