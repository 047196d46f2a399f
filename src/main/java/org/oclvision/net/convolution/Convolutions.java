package org.oclvision.net.convolution;

import java.util.List;
import org.oclvision.Schedule;
import org.oclvision.net.graph.Window;
import org.oclvision.net.launch.Geometry;
import org.oclvision.net.launch.Launches;

/** Chooses the launches of convolutions. */
public final class Convolutions {
  /** Most drivers take no more work-groups than this down a launch. */
  private static final int MOST_MEMBERS = 65_535;

  private Convolutions() {}

  /** Only then may a geometry be {@linkplain Geometry#pooled pooled}. */
  public static boolean runInTiles(Launches launches) {
    return launches.tuning().schedule() != Schedule.CPU;
  }

  /**
   * Plans convolutions that do not depend on each other. They are equal in geometry, groups, output
   * channels, the channels of each input, the activation's kind, and which residuals they have.
   */
  public static void plan(List<Convolution> siblings, Launches launches) {
    Geometry geometry = simplest(siblings.get(0).geometry());
    List<Member> all = siblings.stream().flatMap(layer -> Member.of(layer).stream()).toList();
    for (int first = 0; first < all.size(); first += MOST_MEMBERS) {
      List<Member> members = all.subList(first, Math.min(all.size(), first + MOST_MEMBERS));
      if (!runInTiles(launches)) {
        new Runs(geometry, members, launches).plan();
      } else if (launches.tuning().targetsHopper()
          && launches.tuning().value("convolution.WARPGROUPS") != 0) {
        new Warpgroups(geometry, members, launches).plan();
      } else {
        new Tiles(geometry, members, launches).plan();
      }
    }
  }

  /** Where pixels do not meet, the whole batch is one long row, which tiles without waste. */
  private static Geometry simplest(Geometry geometry) {
    boolean pointwise =
        geometry.rows().equals(Window.POINT) && geometry.columns().equals(Window.POINT);
    int pixels = geometry.outputPixels();
    return pointwise && !geometry.pooled()
        ? new Geometry(1, 1, pixels, 1, pixels, Window.POINT, Window.POINT, false)
        : geometry;
  }
}
