package org.oclvision.cli.demo;

import org.oclvision.warp.Border;
import org.oclvision.warp.Interpolation;
import org.oclvision.warp.Warp;
import org.oclvision.warp.Warper;

/** Turns the scene, and tilts it in perspective. */
final class WarpDemo implements DemoPart {
  @Override
  public void run(Demo demo) {
    Warp turn = Warp.rotateToFit(30).interpolation(Interpolation.CUBIC);
    Warp tilt = Warp.matrix(0.8, 0, 60, -0.15, 0.7, 90, -4e-4, 0, 1).border(Border.REFLECT);
    try (Warper warper = Warper.create(demo.accelerator())) {
      demo.save("rotated.png", demo.time("Cubic rotation", () -> warper.apply(turn, demo.scene())));
      demo.save(
          "tilted.png", demo.time("Perspective warp", () -> warper.apply(tilt, demo.scene())));
    }
  }
}
