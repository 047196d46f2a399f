package org.oclvision;

import static org.testng.Assert.assertEquals;
import static org.testng.Assert.assertThrows;
import static org.testng.Assert.assertTrue;

import java.awt.geom.Point2D;
import org.testng.annotations.Test;

public class LensTest {
  private static final Lens RATIONAL =
      Lens.of(500, 510, 320, 240, -0.25, 0.04, 0.002, -0.001, 0.02, 0.09, -0.1, 0.06);

  @Test
  public void projectsByOpenCvsFormula() {
    double x = 0.4;
    double y = -0.3;
    double r2 = 0.25;
    double radial =
        (1 - 0.25 * r2 + 0.04 * r2 * r2 + 0.02 * r2 * r2 * r2)
            / (1 + 0.09 * r2 - 0.1 * r2 * r2 + 0.06 * r2 * r2 * r2);
    double column = 500 * (x * radial + 2 * 0.002 * x * y - 0.001 * (r2 + 2 * x * x)) + 320;
    double row = 510 * (y * radial + 0.002 * (r2 + 2 * y * y) - 2 * 0.001 * x * y) + 240;
    assertEquals(RATIONAL.project(x, y).distance(column, row), 0, 1e-10);
  }

  @Test
  public void unprojectsEveryRayUpToTheFold() {
    Lens folding = Lens.of(380, 380, 250, 190, 0.1, -0.2, -0.011, 0.004, -0.11);
    for (Lens lens : new Lens[] {RATIONAL, folding, RATIONAL.withoutDistortion()}) {
      for (int i = 0; i < 100; i++) {
        double radius = 0.01 * i * Math.min(3, lens.foldRadius());
        Point2D ray = new Point2D.Double(radius * Math.cos(i), radius * Math.sin(i));
        Point2D pixel = lens.project(ray.getX(), ray.getY());
        assertEquals(
            lens.unproject(pixel.getX(), pixel.getY()).orElseThrow().distance(ray), 0, 1e-8);
      }
    }
  }

  @Test
  public void endsWhereTheDistortionTurnsBack() {
    Lens barrel = Lens.of(100, 100, 0, 0, -1.0 / 3, 0, 0, 0);
    assertEquals(barrel.foldRadius(), 1, 0.002);
    assertTrue(barrel.unproject(66, 0).isPresent());
    assertTrue(barrel.unproject(67, 0).isEmpty());
    assertEquals(Lens.of(100, 100, 0, 0, 0, 0, 0, 0, 0, -4, 0, 0).foldRadius(), 0.5, 0.003);
  }

  @Test
  public void scalingKeepsTheImagesEdges() {
    assertEquals(Lens.of(100, 100, 319.5, 239.5).scaled(0.5, 0.25), Lens.of(50, 25, 159.5, 59.5));
  }

  @Test
  public void refusesWhatIsNoLens() {
    assertThrows(IllegalArgumentException.class, () -> Lens.of(0, 1, 0, 0));
    assertThrows(IllegalArgumentException.class, () -> Lens.of(1, 1, Double.NaN, 0));
    assertThrows(IllegalArgumentException.class, () -> Lens.of(1, 1, 0, 0, 0.1, 0.2));
  }
}
