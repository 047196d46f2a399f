package org.oclvision.depth;

import java.awt.geom.Point2D;
import java.util.ArrayList;
import java.util.List;
import org.oclvision.Lens;
import org.oclvision.depth.LatticeAxis.Extent;

/**
 * The rays on which the depth image is sampled: the pixels of a camera that has the output's
 * intrinsics and stands where the depth camera does, continued as far as that one sees.
 */
record Lattice(LatticeAxis x, LatticeAxis y) {
  private static final int RAYS_PER_SIDE = 32;

  /** Covers the outline's bulges between those rays. */
  private static final double MARGIN = 0.005;

  /** The core serves everything that is at least this many baselines from the colour camera. */
  private static final double NEAR_BASELINES = 4;

  /** Bounds the work for a long lens. The kernel splits a step where the output needs that. */
  private static final int MAX_CORE_RAYS_PER_PIXEL = 4;

  static Lattice of(
      Lens depthLens, FrameSize depth, Lens outputLens, FrameSize output, Extrinsics depthToColor) {
    Extent seenX = Extent.NONE;
    Extent seenY = Extent.NONE;
    for (Point2D ray : outline(depthLens, depth)) {
      seenX = seenX.with(ray.getX());
      seenY = seenY.with(ray.getY());
    }
    seenX = seenX.widenedBy(MARGIN);
    seenY = seenY.widenedBy(MARGIN);

    Extent coreX = Extent.NONE;
    Extent coreY = Extent.NONE;
    Extrinsics colorToDepth = depthToColor.inverse();
    for (Point2D ray : outline(outputLens, output)) {
      for (double distance : new double[] {NEAR_BASELINES * depthToColor.baseline() + 1e-3, 1e6}) {
        double[] point = colorToDepth.apply(distance * ray.getX(), distance * ray.getY(), distance);
        // What is behind the depth camera lies past the edge of its view.
        double ahead = Math.max(point[2], 1e-9);
        coreX = coreX.with(point[0] / ahead);
        coreY = coreY.with(point[1] / ahead);
      }
    }
    coreX = coreX.widenedBy(MARGIN).within(seenX);
    coreY = coreY.widenedBy(MARGIN).within(seenY);

    double columns = coreX.length() * outputLens.fx();
    double rows = coreY.length() * outputLens.fy();
    double budget = (double) MAX_CORE_RAYS_PER_PIXEL * Math.max(depth.pixels(), output.pixels());
    double pixelsPerStep =
        Math.max(1, Math.max(Math.sqrt(columns * rows / budget), (columns + rows) / budget));
    return new Lattice(
        LatticeAxis.of(
            seenX,
            coreX,
            -outputLens.cx() / outputLens.fx(),
            pixelsPerStep / outputLens.fx(),
            depth.width()),
        LatticeAxis.of(
            seenY,
            coreY,
            -outputLens.cy() / outputLens.fy(),
            pixelsPerStep / outputLens.fy(),
            depth.height()));
  }

  /** Rays along the edge of a camera's view, which ends at the fold if that comes first. */
  static List<Point2D> outline(Lens lens, FrameSize size) {
    List<Point2D> rays = new ArrayList<>();
    for (int i = 0; i <= RAYS_PER_SIDE; i++) {
      double column = (size.width() + 1.0) * i / RAYS_PER_SIDE - 1;
      double row = (size.height() + 1.0) * i / RAYS_PER_SIDE - 1;
      rays.add(rayTowards(lens, column, -1));
      rays.add(rayTowards(lens, column, size.height()));
      rays.add(rayTowards(lens, -1, row));
      rays.add(rayTowards(lens, size.width(), row));
    }
    return rays;
  }

  private static Point2D rayTowards(Lens lens, double column, double row) {
    double angle = Math.atan2((row - lens.cy()) / lens.fy(), (column - lens.cx()) / lens.fx());
    double fold = lens.foldRadius();
    return lens.unproject(column, row)
        .orElse(new Point2D.Double(fold * Math.cos(angle), fold * Math.sin(angle)));
  }
}
