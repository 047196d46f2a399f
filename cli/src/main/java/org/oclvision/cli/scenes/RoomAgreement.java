package org.oclvision.cli.scenes;

import java.util.Locale;
import org.oclvision.HostImage;
import org.oclvision.Lens;
import org.oclvision.SampleType;
import org.oclvision.depth.Extrinsics;

/**
 * How a registered frame of the {@link RoomScene} compares with its ray trace.
 *
 * @param covered the fraction of the pixels that have depth
 * @param close the fraction of those that are within the tolerance
 */
public record RoomAgreement(double covered, double close, double tolerance) {
  private static final int PROBES_ACROSS = 270;

  /** The last channel is the depth: millimetres, or metres if it is float. */
  public static RoomAgreement of(
      HostImage registered, Lens lens, Extrinsics depthToColor, double tolerance) {
    int step = Math.max(1, registered.width() / PROBES_ACROSS);
    int channel = registered.format().channels() - 1;
    float unit = registered.format().sampleType() == SampleType.FLOAT32 ? 1000 : 1;
    int probes = 0;
    int valid = 0;
    int close = 0;
    for (int y = 0; y < registered.height(); y += step) {
      for (int x = 0; x < registered.width(); x += step, probes++) {
        float depth = unit * registered.sample(x, y, channel);
        valid += depth > 0 ? 1 : 0;
        close +=
            Math.abs(depth / RoomScene.trueDepth(lens, depthToColor, x, y) - 1) <= tolerance
                ? 1
                : 0;
      }
    }
    return new RoomAgreement((double) valid / probes, (double) close / valid, tolerance);
  }

  /** For a report. */
  public String describe() {
    return String.format(
        Locale.ROOT,
        "%.1f%% of the pixels have depth, and %.2f%% of those are within %.0f%% of the ray trace",
        100 * covered,
        100 * close,
        100 * tolerance);
  }
}
