package org.oclvision.pose.planted;

import java.util.List;
import org.oclvision.Accelerator;
import org.oclvision.net.Blob;
import org.oclvision.pose.BodyLayout;
import org.oclvision.pose.Keypoint;
import org.oclvision.pose.Person;

/** What a perfect network would give: a Gaussian at each part, and unit vectors along each limb. */
public final class PlantedMaps {
  private static final int STRIDE = 8;

  /** In cells, like the Gaussians' deviation of 1. */
  private static final int GAUSSIAN_REACH = 5;

  private static final double LIMB_REACH = 1.25;

  private final BodyLayout layout;
  private final int columns;
  private final int rows;
  private final float[] values;

  /** Empty maps for an input of this size. */
  public PlantedMaps(BodyLayout layout, int netWidth, int netHeight) {
    this.layout = layout;
    this.columns = netWidth / STRIDE;
    this.rows = netHeight / STRIDE;
    this.values = new float[layout.channels() * rows * columns];
    plantBackground();
  }

  /** Adds people whose places are in the input's pixels. Their parts may be missing. */
  public PlantedMaps plant(List<Person> people) {
    for (Person person : people) {
      person.keypoints().forEach(this::plantPart);
      for (BodyLayout.Limb limb : layout.limbs()) {
        var from = person.keypoint(layout.parts().get(limb.from()));
        var to = person.keypoint(layout.parts().get(limb.to()));
        if (from.isPresent() && to.isPresent()) {
          plantLimb(limb.channel(), from.get(), to.get());
        }
      }
    }
    plantBackground();
    return this;
  }

  /** The maps themselves, in NCHW order. */
  public float[] values() {
    return values;
  }

  public int[] shape() {
    return new int[] {1, layout.channels(), rows, columns};
  }

  public Blob upload(Accelerator accelerator) {
    return Blob.upload(accelerator, values, shape());
  }

  private interface Painter {
    void paint(int cell, int column, int row);
  }

  private void plantPart(Keypoint point) {
    int plane = layout.parts().indexOf(point.part()) * rows * columns;
    double x = inCells(point.x());
    double y = inCells(point.y());
    around(
        point,
        point,
        GAUSSIAN_REACH,
        (cell, column, row) -> {
          double height = Math.exp(-0.5 * (Math.pow(column - x, 2) + Math.pow(row - y, 2)));
          values[plane + cell] = Math.max(values[plane + cell], (float) (point.score() * height));
        });
  }

  private void plantLimb(int channel, Keypoint from, Keypoint to) {
    double x = inCells(from.x());
    double y = inCells(from.y());
    double length = Math.hypot(inCells(to.x()) - x, inCells(to.y()) - y);
    double unitX = (inCells(to.x()) - x) / length;
    double unitY = (inCells(to.y()) - y) / length;
    around(
        from,
        to,
        LIMB_REACH,
        (cell, column, row) -> {
          double along = Math.max(0, Math.min(length, (column - x) * unitX + (row - y) * unitY));
          if (Math.hypot(x + along * unitX - column, y + along * unitY - row) <= LIMB_REACH) {
            values[channel * rows * columns + cell] = (float) unitX;
            values[(channel + 1) * rows * columns + cell] = (float) unitY;
          }
        });
  }

  private void plantBackground() {
    int cells = rows * columns;
    int parts = layout.parts().size();
    for (int cell = 0; cell < cells; cell++) {
      float most = 0;
      for (int part = 0; part < parts; part++) {
        most = Math.max(most, values[part * cells + cell]);
      }
      values[parts * cells + cell] = 1 - most;
    }
  }

  /** Visits the cells of the box round two points, with a margin. */
  private void around(Keypoint a, Keypoint b, double margin, Painter painter) {
    int left = (int) Math.max(0, inCells(Math.min(a.x(), b.x())) - margin);
    int right = (int) Math.min(columns - 1, inCells(Math.max(a.x(), b.x())) + margin);
    int top = (int) Math.max(0, inCells(Math.min(a.y(), b.y())) - margin);
    int bottom = (int) Math.min(rows - 1, inCells(Math.max(a.y(), b.y())) + margin);
    for (int row = top; row <= bottom; row++) {
      for (int column = left; column <= right; column++) {
        painter.paint(row * columns + column, column, row);
      }
    }
  }

  private static double inCells(double pixel) {
    return (pixel + 0.5) / STRIDE - 0.5;
  }
}
