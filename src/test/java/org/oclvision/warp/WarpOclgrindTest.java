package org.oclvision.warp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.oclvision.testing.TestImages.noise;
import static org.oclvision.warp.Interpolation.AREA;
import static org.oclvision.warp.Interpolation.CUBIC;
import static org.oclvision.warp.Interpolation.LINEAR;

import java.util.List;
import org.oclvision.HostImage;
import org.oclvision.Lens;
import org.oclvision.PixelFormat;
import org.oclvision.SampleType;
import org.oclvision.Schedule;
import org.oclvision.testing.Oclgrind;
import org.oclvision.testing.TestDevices;
import org.testng.annotations.Test;

public class WarpOclgrindTest {
  @Test(groups = "slow", dataProvider = "schedules", dataProviderClass = Oclgrind.class)
  public void theSimulatorFindsNothing(Schedule schedule) {
    if (schedule == Schedule.CPU) {
      String output = Oclgrind.runUnoptimized(schedule, WarpOclgrindTest.class);
      Oclgrind.assertRanEveryKernel(output, "warp", "warp_in_tiles", "resize_by_area");
    } else {
      Oclgrind.assertRanEveryKernel(
          Oclgrind.run(schedule, WarpOclgrindTest.class), "warp", "resize");
    }
  }

  public static void main(String[] arguments) {
    double[] affine = {0.8, 0.5, -3, -0.5, 0.8, 30};
    double[] perspective = {0.8, 0.5, -3, -0.5, 0.8, 30, 1e-3, -1e-3, 1};
    try (Warper warper = Warper.create(TestDevices.best())) {
      for (PixelFormat format : List.of(PixelFormat.BGR8, PixelFormat.of(4, SampleType.FLOAT32))) {
        // Rows of the first width start on 16-byte boundaries.
        for (HostImage image : List.of(noise(80, 66, format, 1), noise(37, 21, format, 2))) {
          check(warper, image, affine, CUBIC, ExactWarp.constantFor(format));
          check(warper, image, affine, LINEAR, Border.REFLECT);
          check(warper, image, perspective, CUBIC, Border.WRAP);
          Warp same = Warp.resize(image.width(), image.height()).interpolation(AREA);
          assertThat(warper.apply(same, image).toByteArray()).isEqualTo(image.toByteArray());
        }
      }
      for (Interpolation filter : Interpolation.values()) {
        ResizeTest.check(warper, noise(101, 9, PixelFormat.BGR8, 3), filter, 37, 19);
        ResizeTest.check(warper, noise(74, 4, PixelFormat.BGR8, 3), filter, 37, 2);
        ResizeTest.check(warper, noise(36, 19, PixelFormat.BGR8, 3), filter, 9, 3);
      }
      runOtherMappings(warper, noise(37, 21, PixelFormat.GRAY16, 3));
    }
  }

  private static void runOtherMappings(Warper warper, HostImage image) {
    double[] withoutTies = {0.8, 0.4, -3, -0.4, 0.8, 10};
    check(warper, image, withoutTies, Interpolation.NEAREST, Border.REPLICATE);
    int width = image.width();
    int height = image.height();
    float[] columns = new float[width * height];
    float[] rows = new float[width * height];
    for (int i = 0; i < columns.length; i++) {
      columns[i] = i % width;
      rows[i] = i / width;
    }
    Warp byMaps =
        Warp.remap(
            HostImage.of(columns, width, height, PixelFormat.GRAY_FLOAT),
            HostImage.of(rows, width, height, PixelFormat.GRAY_FLOAT));
    for (Warp same : List.of(byMaps, Warp.undistort(Lens.of(32, 32, 18, 10)))) {
      assertThat(warper.apply(same, image).toByteArray()).isEqualTo(image.toByteArray());
    }
  }

  private static void check(
      Warper warper, HostImage image, double[] matrix, Interpolation filter, Border border) {
    Warp warp = Warp.inverseMatrix(matrix).interpolation(filter).border(border);
    new ExactWarp(image, ExactWarp.through(matrix), filter, border)
        .assertMatches(warper.apply(warp, image), image, "on Oclgrind");
  }
}
