package org.oclvision.cli.pictures;

import java.awt.Color;
import java.util.List;
import org.oclvision.HostImage;
import org.oclvision.opencv.Drawing;
import org.oclvision.pose.BodyLayout;
import org.oclvision.pose.PoseAnalysis;

/** Lays a pose network's maps over an 8-bit BGR copy of an image. The analysis must hold them. */
public final class HeatmapPicture {
  public static final double OPACITY = 0.7;

  private static final float BLUE_HUE = 2f / 3;

  private HeatmapPicture() {}

  /** The largest of some channels, from blue for 0 to red for 1. */
  public static HostImage ofHeatmaps(
      HostImage image, PoseAnalysis analysis, List<Integer> channels, double opacity) {
    float[] most = new float[analysis.netWidth() * analysis.netHeight()];
    for (int channel : channels) {
      float[] values = analysis.heatmaps().get(channel).toFloatArray();
      for (int i = 0; i < most.length; i++) {
        most[i] = Math.min(1, Math.max(most[i], values[i]));
      }
    }
    int[] colors = new int[most.length];
    for (int i = 0; i < most.length; i++) {
      colors[i] = Color.HSBtoRGB(BLUE_HUE * (1 - most[i]), 1, Math.min(1, 0.3f + 3 * most[i]));
    }
    return overlay(image, analysis, colors, opacity);
  }

  /**
   * The strongest of some limbs' fields: the hue is its direction, and the brightness its length.
   */
  public static HostImage ofFields(
      HostImage image, PoseAnalysis analysis, List<BodyLayout.Limb> limbs, double opacity) {
    float[] longest = new float[analysis.netWidth() * analysis.netHeight()];
    int[] colors = new int[longest.length];
    for (BodyLayout.Limb limb : limbs) {
      float[] xs = analysis.heatmaps().get(limb.channel()).toFloatArray();
      float[] ys = analysis.heatmaps().get(limb.channel() + 1).toFloatArray();
      for (int i = 0; i < longest.length; i++) {
        float length = (float) Math.sqrt(xs[i] * xs[i] + ys[i] * ys[i]);
        if (length > longest[i]) {
          longest[i] = length;
          float hue = (float) (Math.atan2(ys[i], xs[i]) / (2 * Math.PI));
          colors[i] = Color.HSBtoRGB(hue, 1, Math.min(1, length));
        }
      }
    }
    return overlay(image, analysis, colors, opacity);
  }

  private static HostImage overlay(
      HostImage image, PoseAnalysis analysis, int[] colors, double opacity) {
    HostImage picture = Drawing.withBoxes(image, List.of());
    byte[] pixels = picture.buffer().array();
    for (int y = 0, at = 0; y < image.height(); y++) {
      int row = nearest(y, analysis, analysis.netHeight()) * analysis.netWidth();
      for (int x = 0; x < image.width(); x++) {
        int rgb = colors[row + nearest(x, analysis, analysis.netWidth())];
        for (int shift = 0; shift < 24; shift += 8, at++) {
          double over = opacity * ((rgb >> shift) & 0xff);
          pixels[at] = (byte) Math.round(over + (1 - opacity) * Byte.toUnsignedInt(pixels[at]));
        }
      }
    }
    return picture;
  }

  private static int nearest(int pixel, PoseAnalysis analysis, int size) {
    return (int) Math.min(size - 1, Math.round(pixel / analysis.pixelSize()));
  }
}
