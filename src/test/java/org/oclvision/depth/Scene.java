package org.oclvision.depth;

import java.awt.geom.Point2D;
import java.util.Optional;
import org.oclvision.Lens;

/** Surfaces in the depth camera's frame, in metres, traced in double precision. */
interface Scene {
  /** The least s > 0 for which origin + s direction is on a surface, or infinity. */
  double hit(double[] origin, double[] direction);

  /** Through (0, 0, distance), and that much deeper for each metre along x and y. */
  static Scene plane(double distance, double slopeX, double slopeY) {
    double[] normal = {-slopeX, -slopeY, 1};
    return (origin, direction) -> ahead((distance - dot(normal, origin)) / dot(normal, direction));
  }

  static Scene sphere(double x, double y, double z, double radius) {
    return (origin, direction) -> {
      double[] toCentre = {x - origin[0], y - origin[1], z - origin[2]};
      double a = dot(direction, direction);
      double b = dot(direction, toCentre);
      return ahead((b - Math.sqrt(b * b - a * (dot(toCentre, toCentre) - radius * radius))) / a);
    };
  }

  default Scene and(Scene other) {
    return (origin, direction) -> Math.min(hit(origin, direction), other.hit(origin, direction));
  }

  /** Each pixel's z in metres, or zero. {@code pose} leads from this camera to the scene. */
  default double[] render(Lens lens, FrameSize size, Extrinsics pose) {
    double[] origin = pose.translation();
    double[] depths = new double[size.pixels()];
    for (int i = 0; i < depths.length; i++) {
      Optional<Point2D> ray = lens.unproject(i % size.width(), Math.floorDiv(i, size.width()));
      if (ray.isPresent()) {
        double[] end = pose.apply(ray.get().getX(), ray.get().getY(), 1);
        double z =
            hit(origin, new double[] {end[0] - origin[0], end[1] - origin[1], end[2] - origin[2]});
        depths[i] = z < 60 ? z : 0;
      }
    }
    return depths;
  }

  private static double ahead(double s) {
    return s > 0 ? s : Double.POSITIVE_INFINITY;
  }

  private static double dot(double[] a, double[] b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
  }
}
