package org.oclvision.warp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.oclvision.testing.TestArrays.direct;
import static org.oclvision.testing.TestImages.noise;
import static org.oclvision.warp.Interpolation.AREA;
import static org.oclvision.warp.Interpolation.CUBIC;
import static org.oclvision.warp.Interpolation.LINEAR;
import static org.oclvision.warp.Interpolation.NEAREST;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.oclvision.Accelerator;
import org.oclvision.AcceleratorOptions;
import org.oclvision.DeviceImage;
import org.oclvision.HostImage;
import org.oclvision.PixelFormat;
import org.oclvision.SampleType;
import org.oclvision.Schedule;
import org.oclvision.testing.TestDevices;
import org.testng.SkipException;
import org.testng.annotations.DataProvider;
import org.testng.annotations.Test;

/** Resizes of noise against doubles. A CPU has kernels of their own for them. */
public class ResizeTest {
  /** From and to: several patches, ragged ends, single pixels, whole and extreme factors. */
  private static final int[][] SIZES = {
    {301, 70, 1100, 83},
    {1290, 99, 645, 33},
    {1290, 70, 645, 35},
    {2, 2, 1, 1},
    {1013, 77, 530, 50},
    {1, 1, 70, 19},
    {2, 3, 1, 1},
    {5, 40, 3, 70},
    {2100, 4, 63, 3},
    {3001, 3, 4, 17},
    {19, 1201, 21, 5},
    {256, 32, 256, 32},
    {2052, 9, 513, 2},
    {2051, 2, 513, 9},
    {4, 4, 1, 1}
  };

  @DataProvider
  static Object[][] someKinds() {
    return Arrays.stream(Interpolation.values())
        .map(filter -> new Object[] {PixelFormat.BGR8, filter})
        .toArray(Object[][]::new);
  }

  /** Each filter meets every sample type, and the ways of moving a pixel are all there. */
  @DataProvider
  static Object[][] otherKinds() {
    return new Object[][] {
      {PixelFormat.GRAY8, NEAREST},
      {PixelFormat.of(3, SampleType.UINT16), NEAREST},
      {PixelFormat.of(3, SampleType.FLOAT32), NEAREST},
      {PixelFormat.GRAY8, LINEAR},
      {PixelFormat.BGRA8, LINEAR},
      {PixelFormat.of(2, SampleType.UINT16), LINEAR},
      {PixelFormat.GRAY_FLOAT, LINEAR},
      {PixelFormat.GRAY16, CUBIC},
      {PixelFormat.of(4, SampleType.FLOAT32), CUBIC},
      {PixelFormat.of(4, SampleType.UINT8), AREA},
      {PixelFormat.GRAY_FLOAT, AREA}
    };
  }

  @Test(dataProvider = "someKinds")
  public void atEveryScale(PixelFormat format, Interpolation filter) {
    atEveryScale(TestDevices.best(), format, filter);
  }

  @Test(groups = "slow", dataProvider = "otherKinds")
  public void inOtherFormats(PixelFormat format, Interpolation filter) {
    atEveryScale(TestDevices.best(), format, filter);
  }

  /** As on processors without AVX-512. */
  @Test(groups = "slow")
  public void inEightLanes() {
    if (TestDevices.best().schedule() != Schedule.CPU) {
      throw new SkipException("the device has no vector lanes");
    }
    var options = AcceleratorOptions.builder().tune("warp.MAX_LANES", 8).build();
    try (Accelerator device = Accelerator.open(options);
        Warper warper = Warper.create(device)) {
      atEveryScale(device, PixelFormat.BGR8, LINEAR);
      atEveryScale(device, PixelFormat.of(4, SampleType.UINT16), AREA);
      HostImage image = noise(301, 203, PixelFormat.BGR8, 2);
      double[] matrix = {0.8, 0.5, -3, -0.5, 0.8, 90};
      new ExactWarp(image, ExactWarp.through(matrix), LINEAR, Border.WRAP)
          .assertMatches(
              warper.apply(Warp.inverseMatrix(matrix).border(Border.WRAP), image), image, "turn");
    }
  }

  /** A third lands exactly on rows, where the host and the kernel must round alike. */
  @Test(dataProvider = "someKinds")
  public void sendingOnlyTheRowsThatAreReadChangesNothing(
      PixelFormat format, Interpolation filter) {
    Accelerator device = TestDevices.with(Schedule.GPU);
    HostImage source = noise(53, 1080, format, 4).region(2, 0, 50, 1080);
    try (Warper warper = Warper.create(device);
        DeviceImage whole = device.upload(source)) {
      for (int height : new int[] {1, 7, 72, 120, 224, 269, 360, 539, 540, 1079}) {
        Warp resize = Warp.resize(23, height).interpolation(filter);
        try (DeviceImage expected = warper.apply(resize, whole)) {
          assertThat(warper.apply(resize, source).toByteArray())
              .as("%s rows", height)
              .isEqualTo(expected.download().toByteArray());
        }
      }
    }
  }

  @Test
  public void aResizeTakesOtherBordersToo() {
    HostImage image = noise(30, 20, PixelFormat.BGR8, 3);
    Border border = ExactWarp.constantFor(PixelFormat.BGR8);
    try (Warper warper = Warper.create(TestDevices.best())) {
      HostImage result =
          warper.apply(Warp.resize(77, 50).interpolation(CUBIC).border(border), image);
      new ExactWarp(image, centres(image, result), CUBIC, border)
          .assertMatches(result, result, "with a constant");
    }
  }

  private static void atEveryScale(Accelerator device, PixelFormat format, Interpolation filter) {
    try (Warper warper = Warper.create(device)) {
      for (int[] size : SIZES) {
        HostImage source = inDirectMemory(noise(size[0] + 3, size[1], format, 1));
        check(warper, source.region(3, 0, size[0], size[1]), filter, size[2], size[3]);
      }
    }
  }

  /** Into part of an image, whose surroundings must not change. */
  static void check(Warper warper, HostImage source, Interpolation filter, int width, int height) {
    HostImage before = noise(width + 9, height + 2, source.format(), 2);
    HostImage canvas = inDirectMemory(before);
    HostImage result = canvas.region(1, 1, width, height);
    warper.apply(Warp.resize(width, height).interpolation(filter), source, result);
    if (filter == AREA) {
      assertMeans(source, result);
    } else {
      ExactWarp.Positions corners =
          (x, y) -> {
            int column = x * source.width() / width;
            int row = y * source.height() / height;
            return new double[] {column, row};
          };
      new ExactWarp(
              source,
              filter == NEAREST ? corners : centres(source, result),
              filter,
              Border.REPLICATE)
          .assertMatches(result, result, "resized");
    }
    before.region(1, 1, width, height).copyTo(result);
    assertThat(canvas.toByteArray()).isEqualTo(before.toByteArray());
  }

  private static ExactWarp.Positions centres(HostImage source, HostImage result) {
    return (x, y) ->
        new double[] {
          (x + 0.5) * source.width() / result.width() - 0.5,
          (y + 0.5) * source.height() / result.height() - 0.5
        };
  }

  private static void assertMeans(HostImage source, HostImage result) {
    double across = (double) source.width() / result.width();
    double down = (double) source.height() / result.height();
    double worst = 0;
    for (int y = 0; y < result.height(); y++) {
      for (int x = 0; x < result.width(); x++) {
        for (int c = 0; c < source.format().channels(); c++) {
          double mean = ExactWarp.mean(source, x, y, c, across, down);
          worst = Math.max(worst, Math.abs(result.sample(x, y, c) - mean));
        }
      }
    }
    boolean floats = source.format().sampleType() == SampleType.FLOAT32;
    assertThat(worst).as("%s to %s", source, result).isLessThan(floats ? 1e-5 : 0.55);
  }

  /** A CPU works on that in place, so a stray write would show. */
  private static HostImage inDirectMemory(HostImage image) {
    int bytes = image.width() * image.height() * image.format().bytesPerPixel();
    ByteBuffer memory = direct(bytes);
    HostImage copy = HostImage.of(memory, image.width(), image.height(), image.format());
    image.copyTo(copy);
    return copy;
  }
}
