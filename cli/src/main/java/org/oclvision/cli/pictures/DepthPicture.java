package org.oclvision.cli.pictures;

import static org.bytedeco.opencv.global.opencv_core.CV_8UC1;
import static org.bytedeco.opencv.global.opencv_core.addWeighted;
import static org.bytedeco.opencv.global.opencv_imgproc.COLORMAP_TURBO;
import static org.bytedeco.opencv.global.opencv_imgproc.COLOR_GRAY2BGR;
import static org.bytedeco.opencv.global.opencv_imgproc.INTER_AREA;
import static org.bytedeco.opencv.global.opencv_imgproc.applyColorMap;
import static org.bytedeco.opencv.global.opencv_imgproc.cvtColor;
import static org.bytedeco.opencv.global.opencv_imgproc.resize;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.bytedeco.javacpp.PointerScope;
import org.bytedeco.opencv.opencv_core.Mat;
import org.jspecify.annotations.Nullable;
import org.oclvision.HostImage;
import org.oclvision.PixelFormat;
import org.oclvision.cli.support.SampleValues;
import org.oclvision.opencv.Mats;

/** Shows a depth image in colours, from red for near to blue for far. */
public final class DepthPicture {
  /** At each end, so that a few stray pixels do not take up the scale. */
  private static final double OUTLIERS = 0.01;

  private static final int SCALE_SAMPLES = 50_000;
  private static final double OPACITY = 0.6;

  private DepthPicture() {}

  /**
   * An 8-bit BGR picture in which holes are black.
   *
   * @param backdrop an 8-bit grey or BGR picture of the same view, which shines through
   */
  @SuppressWarnings("try") // A PointerScope works by being open.
  public static HostImage draw(HostImage depth, @Nullable HostImage backdrop) {
    HostImage picture = HostImage.allocate(depth.width(), depth.height(), PixelFormat.BGR8);
    try (PointerScope scope = new PointerScope()) {
      Mat levels = new Mat(depth.height(), depth.width(), CV_8UC1);
      levels.data().put(levelsOf(SampleValues.of(depth)));
      Mat colors = new Mat();
      applyColorMap(levels, colors, COLORMAP_TURBO);
      Mat canvas = new Mat();
      colors.copyTo(canvas, levels);
      if (backdrop != null) {
        Mat behind = new Mat();
        resize(Mats.copyOf(backdrop), behind, canvas.size(), 0, 0, INTER_AREA);
        if (behind.channels() == 1) {
          cvtColor(behind, behind, COLOR_GRAY2BGR);
        }
        addWeighted(canvas, OPACITY, behind, 1 - OPACITY, 0, canvas);
      }
      canvas.data().get(picture.buffer().array());
    }
    return picture;
  }

  /** Zero for a hole. The scale leaves out the map's dark ends, which would look like holes. */
  private static byte[] levelsOf(float[] depths) {
    int[] valid = IntStream.range(0, depths.length).filter(i -> depths[i] > 0).toArray();
    byte[] levels = new byte[depths.length];
    if (valid.length == 0) {
      return levels;
    }
    int step = valid.length / SCALE_SAMPLES + 1;
    double[] sorted = new double[(valid.length + step - 1) / step];
    Arrays.setAll(sorted, i -> depths[valid[i * step]]);
    Arrays.sort(sorted);
    int dropped = (int) (OUTLIERS * sorted.length);
    double near = sorted[dropped];
    double range = Math.max(sorted[sorted.length - 1 - dropped] - near, Float.MIN_NORMAL);
    for (int i : valid) {
      levels[i] = (byte) (int) (235 - 215 * Math.max(0, Math.min(1, (depths[i] - near) / range)));
    }
    return levels;
  }
}
