package org.oclvision.depth;

import java.awt.geom.Point2D;
import java.nio.FloatBuffer;
import org.oclvision.Lens;
import org.oclvision.SampleType;

/** All that the kernels know about one kind of frame: the Rig of kernels/depth/rig.h. */
final class Rig {
  private static final int FLOATS = 55;
  private static final int STRETCH_STEPS = 16;

  private final FrameSize depthSize;
  private final SampleType sampleType;
  private final Lattice lattice;
  private final float[] values = new float[FLOATS];

  Rig(
      Calibration calibration,
      RegistrationOptions options,
      Lens outputLens,
      FrameSize outputSize,
      FrameSize depthSize,
      SampleType sampleType) {
    this.depthSize = depthSize;
    this.sampleType = sampleType;
    Lens depthLens = calibration.depthLens();
    Extrinsics motion = calibration.depthToColor();
    lattice = Lattice.of(depthLens, depthSize, outputLens, outputSize, motion);

    double unit =
        sampleType == SampleType.FLOAT32 ? 1 : options.depthUnit().orElse(calibration.depthUnit());
    FloatBuffer rig = FloatBuffer.wrap(values);
    rig.put(depthLens.toFloatArray()).put(outputLens.toFloatArray());
    rig.put((float) Math.pow(depthLens.foldRadius(), 2));
    rig.put((float) Math.pow(outputLens.foldRadius(), 2));
    for (double entry : motion.rotation()) {
      rig.put((float) entry);
    }
    for (double metres : motion.translation()) {
      rig.put((float) (metres / unit));
    }
    rig.put((float) (calibration.depthShift() / unit));
    rig.put((float) (options.nearest() / unit));
    // Finite, so that an infinite depth is a hole.
    rig.put(Math.min(Float.MAX_VALUE / 8, (float) (options.farthest() / unit)));
    rig.put((float) options.edgeLimit());
    // An output pixel that spans several depth pixels spans as many steps of a slope.
    double shrinkage = Math.max(1, depthLens.fx() / outputLens.fx());
    double outputLimit =
        Math.min(RegistrationOptions.MAX_EDGE_LIMIT, options.edgeLimit() * shrinkage);
    // The edge limit holds on either side of a mean.
    rig.put((float) (2 * outputLimit));
    rig.put((float) unit);
    rig.put((float) stretchOf(outputLens, outputSize));
    lattice.x().writeTo(rig);
    lattice.y().writeTo(rig);
  }

  boolean isFor(FrameSize size, SampleType type) {
    return depthSize.equals(size) && sampleType == type;
  }

  FrameSize depthSize() {
    return depthSize;
  }

  /** Not a copy. */
  float[] values() {
    return values;
  }

  int columns() {
    return lattice.x().count();
  }

  int rows() {
    return lattice.y().count();
  }

  /** The most that the distortion enlarges anything in the image. */
  private static double stretchOf(Lens lens, FrameSize size) {
    Lens pinhole = lens.withoutDistortion();
    double stretch = 1;
    for (Point2D edge : Lattice.outline(lens, size)) {
      double x = edge.getX() / STRETCH_STEPS;
      double y = edge.getY() / STRETCH_STEPS;
      double plain = pinhole.project(x, y).distance(lens.cx(), lens.cy());
      for (int step = 0; step < STRETCH_STEPS && plain > 0; step++) {
        Point2D inner = lens.project(step * x, step * y);
        Point2D outer = lens.project((step + 1) * x, (step + 1) * y);
        stretch = Math.max(stretch, inner.distance(outer) / plain);
      }
    }
    return stretch;
  }
}
