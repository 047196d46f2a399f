package org.oclvision.hog;

import static org.oclvision.hog.OpenCvHog.assertSameBoxes;
import static org.oclvision.hog.OpenCvHog.assertSameDescriptors;
import static org.oclvision.hog.OpenCvHog.assertSameWindows;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.oclvision.Accelerator;
import org.oclvision.HostImage;
import org.oclvision.PixelFormat;
import org.oclvision.Schedule;
import org.oclvision.testing.TestDevices;
import org.testng.annotations.DataProvider;
import org.testng.annotations.Test;

/** Other geometries than the default, against OpenCV. Each one builds a program. */
public class HogGeometriesTest {
  @DataProvider
  static Object[][] fewSeeds() {
    return seeds(0, 2);
  }

  @DataProvider
  static Object[][] manySeeds() {
    return seeds(2, 14);
  }

  @Test(dataProvider = "fewSeeds")
  public void randomGeometriesMatch(Schedule schedule, long seed) {
    Random random = new Random(seed * 7919);
    int cellX = 2 + random.nextInt(7);
    int cellY = 2 + random.nextInt(7);
    int blockX = cellX * (1 + random.nextInt(3));
    int blockY = cellY * (1 + random.nextInt(3));
    int strideX = random.nextBoolean() ? cellX : 1 + random.nextInt(blockX + 2);
    int strideY = random.nextBoolean() ? cellY : 1 + random.nextInt(blockY + 2);
    HogGeometry geometry =
        HogGeometry.builder()
            .cell(cellX, cellY)
            .block(blockX, blockY)
            .blockStride(strideX, strideY)
            .window(blockX + strideX * random.nextInt(6), blockY + strideY * random.nextInt(19))
            .bins(4 + random.nextInt(15))
            .signedGradients(random.nextBoolean())
            .gamma(random.nextBoolean())
            .sigma(random.nextBoolean() ? 0 : 1 + 6 * random.nextDouble())
            .build();
    assertMatches(TestDevices.with(schedule), geometry, random);
  }

  @Test(groups = "slow", dataProvider = "manySeeds")
  public void moreRandomGeometriesMatch(Schedule schedule, long seed) {
    randomGeometriesMatch(schedule, seed);
  }

  @Test
  public void blocksTooLargeForTilesMatch() {
    HogGeometry.Builder large = HogGeometry.builder().window(104, 112).block(96, 96).cell(24, 32);
    assertMatches(TestDevices.best(), large.bins(18).build(), new Random(1));
  }

  @Test(groups = "slow")
  public void twoBinsMatch() {
    assertMatches(TestDevices.best(), HogGeometry.builder().bins(2).build(), new Random(2));
  }

  /** With one bin OpenCV overwrites one share of each vote with the other, so it is no oracle. */
  @Test(groups = "slow", dataProviderClass = TestDevices.class, dataProvider = "schedules")
  public void oneBinTakesWholeVotes(Schedule schedule) {
    HostImage image =
        HogScenes.textured(80, 60, PixelFormat.GRAY8, 1).region(40, 10, 18, 18).copy();
    byte[] samples = image.toByteArray();
    double[] cells = new double[4];
    for (int i = 0; i < 16 * 16 * cells.length; i++) {
      int x = i % 16;
      int y = i / 16 % 16;
      int cell = i / 256;
      int at = (y + 1) * 18 + x + 1;
      int dx = (samples[at + 1] & 255) - (samples[at - 1] & 255);
      int dy = (samples[at + 18] & 255) - (samples[at - 18] & 255);
      cells[cell] += Math.hypot(dx, dy) * share(x, cell / 2) * share(y, cell % 2);
    }
    double length = Math.sqrt(Arrays.stream(cells).map(sum -> sum * sum).sum());
    double divisor = length + 0.001 * (length + 0.4);
    float[] expected = new float[cells.length];
    for (int i = 0; i < cells.length; i++) {
      expected[i] = (float) (cells[i] / divisor);
    }
    HogGeometry geometry =
        HogGeometry.builder().window(16, 16).bins(1).gamma(false).clip(1).build();
    try (HogExtractor extractor = HogExtractor.create(TestDevices.with(schedule), geometry)) {
      Windows inner = Windows.at(List.of(new Windows.Corner(1, 1)));
      assertSameDescriptors(extractor.describe(image, inner).values(), expected);
    }
  }

  /** The 40x40 and 48x96 windows on which OpenCV's CUDA code gave absurd values. */
  @Test(dataProviderClass = TestDevices.class, dataProvider = "schedules")
  public void otherWindowSizesMatch(Schedule schedule) {
    Accelerator device = TestDevices.with(schedule);
    assertMatches(device, HogGeometry.builder().window(40, 40).build(), new Random(1));
    assertMatches(device, HogModel.daimler().geometry(), new Random(2));
  }

  static void assertMatches(Accelerator device, HogGeometry geometry, Random random) {
    PixelFormat format = random.nextInt(4) == 0 ? PixelFormat.GRAY8 : PixelFormat.BGR8;
    HostImage image =
        HogScenes.textured(
            geometry.window().width() + 20 + random.nextInt(300),
            geometry.window().height() + 20 + random.nextInt(60),
            format,
            random.nextLong());
    int strideX = geometry.blockStride().width() * (1 + random.nextInt(2));
    int strideY = random.nextBoolean() ? geometry.blockStride().height() : 3 + random.nextInt(12);
    int paddingX = acceptedPadding(random, strideX, geometry.blockStride().width());
    int paddingY = acceptedPadding(random, strideY, geometry.blockStride().height());
    HogModel model = OpenCvHog.randomModel(geometry, random.nextLong());
    OpenCvHog oracle = new OpenCvHog(model);
    try (HogDetector detector = HogDetector.create(device, model);
        HogExtractor extractor = HogExtractor.create(device, geometry)) {
      Windows windows = Windows.every(strideX, strideY).padded(paddingX, paddingY);
      assertSameDescriptors(
          extractor.describe(image, windows).values(), oracle.describe(image, windows));
      assertSameWindows(detector.score(image, windows, -1e9), oracle.score(image, windows, -1e9));
      HogSearch search =
          HogSearch.builder()
              .stride(strideX, strideY)
              .padding(paddingX, paddingY)
              .scale(1.1 + random.nextDouble() / 4)
              .threshold(-1e9)
              .grouping(Grouping.none())
              .build();
      assertSameBoxes(detector.detect(image, search), oracle.detect(image, search, 0, false), -1e9);
    } catch (AssertionError e) {
      throw new AssertionError(geometry + " on " + image + ": " + e.getMessage(), e);
    }
  }

  /** Of a pixel for a cell, along one axis of the default block. */
  private static double share(int pixel, int cell) {
    double tent = Math.max(0, 1 - Math.abs((pixel + 0.5) / 8 - 0.5 - cell));
    return tent * Math.exp(-(pixel - 8) * (pixel - 8) / 32.0);
  }

  /** OpenCV's detect throws where its own rounding misses a multiple of the strides' divisor. */
  private static int acceptedPadding(Random random, int stride, int blockStride) {
    int unit = WindowLayout.gcd(stride, blockStride);
    int padding = random.nextInt(30);
    while (((padding + unit - 1) & -unit) % unit != 0) {
      padding--;
    }
    return padding;
  }

  private static Object[][] seeds(long from, long to) {
    return LongStream.range(from, to)
        .boxed()
        .flatMap(seed -> Arrays.stream(TestDevices.schedules()).map(s -> new Object[] {s, seed}))
        .toArray(Object[][]::new);
  }
}
