package org.oclvision.warp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.oclvision.testing.TestImages.noise;
import static org.oclvision.warp.Interpolation.CUBIC;
import static org.oclvision.warp.Interpolation.LINEAR;
import static org.oclvision.warp.Interpolation.NEAREST;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.oclvision.Accelerator;
import org.oclvision.DeviceImage;
import org.oclvision.DeviceKind;
import org.oclvision.HostImage;
import org.oclvision.Lens;
import org.oclvision.PixelFormat;
import org.oclvision.SampleType;
import org.oclvision.Schedule;
import org.oclvision.testing.TestDevices;
import org.testng.annotations.DataProvider;
import org.testng.annotations.Test;

/** Noise, where any error in a position shows, against doubles. Each case builds a program. */
public class WarpAccuracyTest {
  private static final Border CONSTANT = Border.constant(ExactWarp.FILL);

  private static List<Border> borders(PixelFormat format) {
    return List.of(
        ExactWarp.constantFor(format),
        Border.REPLICATE,
        Border.REFLECT,
        Border.REFLECT_101,
        Border.WRAP,
        Border.TRANSPARENT);
  }

  @DataProvider
  static Object[][] someKinds() {
    List<Object[]> kinds = new ArrayList<>();
    for (Object schedule : TestDevices.schedules()) {
      kinds.add(new Object[] {schedule, PixelFormat.BGR8, CUBIC});
      kinds.add(new Object[] {schedule, PixelFormat.GRAY16, LINEAR});
      kinds.add(new Object[] {schedule, PixelFormat.of(4, SampleType.FLOAT32), NEAREST});
    }
    return kinds.toArray(Object[][]::new);
  }

  /**
   * A CPU driver takes ten seconds to build each program. There, each format comes once, and each
   * schedule still meets every channel count, sample type and filter.
   */
  @DataProvider
  static Object[][] allKinds() {
    boolean buildsSlowly = TestDevices.best().device().kind() == DeviceKind.CPU;
    Object[] schedules = TestDevices.schedules();
    SampleType[] types = SampleType.values();
    List<Interpolation> filters = List.of(NEAREST, LINEAR, CUBIC);
    List<Object[]> kinds = new ArrayList<>();
    for (int type = 0; type < types.length; type++) {
      for (int channels = 1; channels <= 4; channels++) {
        PixelFormat format = PixelFormat.of(channels, types[type]);
        int turn = type + channels;
        if (buildsSlowly) {
          kinds.add(
              new Object[] {schedules[turn % schedules.length], format, filters.get(turn % 3)});
          continue;
        }
        for (Object schedule : schedules) {
          filters.forEach(filter -> kinds.add(new Object[] {schedule, format, filter}));
        }
      }
    }
    return kinds.toArray(Object[][]::new);
  }

  @Test(dataProvider = "someKinds")
  public void affine(Schedule schedule, PixelFormat format, Interpolation filter) {
    Random random = new Random(format.bytesPerPixel() * 10L + filter.ordinal());
    int[][] sizes = {{131, 97, 150, 83}, {256, 140, 192, 130}, {1, 1, 9, 7}, {3, 70, 40, 41}};
    try (Warper warper = Warper.create(TestDevices.with(schedule))) {
      for (Border border : borders(format)) {
        for (int[] size : sizes) {
          double[] matrix = randomMatrix(random, size, false);
          check(
              schedule,
              warper,
              Warp.inverseMatrix(matrix),
              size,
              random,
              new ExactWarp(
                  noise(size[0], size[1], format, 1), ExactWarp.through(matrix), filter, border));
        }
      }
    }
  }

  @Test(groups = "slow", dataProvider = "allKinds")
  public void affineInEveryFormat(Schedule schedule, PixelFormat format, Interpolation filter) {
    affine(schedule, format, filter);
  }

  @Test(dataProviderClass = TestDevices.class, dataProvider = "schedules")
  public void perspective(Schedule schedule) {
    perspective(schedule, PixelFormat.GRAY16, CUBIC);
  }

  @Test(groups = "slow", dataProvider = "someKinds")
  public void perspective(Schedule schedule, PixelFormat format, Interpolation filter) {
    Random random = new Random(2);
    int[] size = {201, 133, 177, 150};
    try (Warper warper = Warper.create(TestDevices.with(schedule))) {
      for (Border border : borders(format)) {
        double[] matrix = randomMatrix(random, size, true);
        check(
            schedule,
            warper,
            Warp.inverseMatrix(matrix),
            size,
            random,
            new ExactWarp(noise(201, 133, format, 1), ExactWarp.through(matrix), filter, border));
      }
    }
  }

  @Test(dataProviderClass = TestDevices.class, dataProvider = "schedules")
  public void positionsStayExactAMillionPixelsOut(Schedule schedule) {
    HostImage wide = noise(1_000_003, 2, PixelFormat.GRAY16, 3);
    double[] affine = {0.9999871234567, 0.31, 0.123456789, 1.1e-6, 0.7, -0.3};
    double[] perspective = {1.0123456789, 0.31, 0.123456789, 1.1e-6, 0.7, -0.3, 1.3e-8, 1e-7, 1};
    try (Warper warper = Warper.create(TestDevices.with(schedule))) {
      for (double[] matrix : List.of(affine, perspective)) {
        Interpolation filter = matrix == affine ? LINEAR : CUBIC;
        Warp warp = Warp.inverseMatrix(matrix).interpolation(filter).border(Border.WRAP);
        new ExactWarp(wide, ExactWarp.through(matrix), filter, Border.WRAP)
            .assertMatches(warper.apply(warp, wide), wide, "wide");
      }
    }
  }

  @Test(dataProviderClass = TestDevices.class, dataProvider = "schedules")
  public void undistortion(Schedule schedule) {
    Lens real = Lens.of(1900, 1880, 1010.5, 31, -0.28, 0.11, 1e-3, -2e-3, 0.02, 0.05, 0.01, 0.003);
    Lens ideal = Lens.of(1700, 1710, 990, 36);
    HostImage source = noise(2001, 67, PixelFormat.GRAY16, 4);
    try (Warper warper = Warper.create(TestDevices.with(schedule))) {
      new ExactWarp(source, ExactWarp.through(real, ideal), LINEAR, CONSTANT)
          .assertMatches(
              warper.apply(Warp.undistort(real, ideal).border(CONSTANT), source), source, "lens");

      // At a radius of 1.41 this model is back at the middle of the picture.
      Lens folding = Lens.of(1000, 1000, 1000, 33, -0.5, 0, 0, 0);
      Warp wider = Warp.undistort(folding, Lens.of(500, 500, 1000, 33)).border(CONSTANT);
      assertThat(warper.apply(wider, source).sample(1707, 33, 0)).isEqualTo(77);
    }
  }

  /** Most positions of blended bytes are shifts in floats, which must add little to rounding. */
  @Test(dataProviderClass = TestDevices.class, dataProvider = "schedules")
  public void anchoredUndistortion(Schedule schedule) {
    HostImage source = noise(300, 2100, PixelFormat.BGR8, 4);
    Lens ideal = Lens.of(11, 500, 20, 990);
    List<Lens> lenses =
        List.of(
            Lens.of(90, 900, 150, 1000, -0.28, 0.11, 1e-2, -2e-2, 0.02, 0.05, 0.01, 0.003),
            Lens.of(50, 504, 150, 1000, 5.4, 3.5, 1e-4, -1e-4, 0.18, 5.7, 5.3, 0.95),
            // This one folds, and in the next the polynomials nearly vanish together.
            Lens.of(90, 900, 150, 1000, -0.5, 0, 0, 0),
            Lens.of(90, 900, 150, 1000, -2, 1.001, 0, 0, 0, -2, 1.001, 0));
    try (Warper warper = Warper.create(TestDevices.with(schedule))) {
      for (Lens real : lenses) {
        Border border = ExactWarp.constantFor(PixelFormat.BGR8);
        HostImage result =
            warper.apply(Warp.undistort(real, ideal).size(40, 2000).border(border), source);
        var exact = new ExactWarp(source, ExactWarp.through(real, ideal), LINEAR, border);
        assertThat(exact.errors(result, result).max().orElseThrow()).as("%s", real).isLessThan(0.6);
      }
    }
  }

  @Test(dataProviderClass = TestDevices.class, dataProvider = "schedules")
  public void anchoredPerspective(Schedule schedule) {
    HostImage source = noise(301, 203, PixelFormat.BGR8, 4);
    double[][] matrices = {
      {0.9, 0.1, 20, -0.05, 1, 10, -5e-4, 1e-3, 1},
      // A horizon in the picture, a strong shrink, and a place far from the origin.
      {1, 0.2, 3, 0.1, 1, 5, 1.234e-3, -1.01e-2, 1},
      {30, 11, 3, -7, 41, 5, 1e-4, 2e-4, 1},
      {101.1, 1000.3, 1e6, 0.1, 1, 5, 1e-4, 1e-3, 1}
    };
    try (Warper warper = Warper.create(TestDevices.with(schedule))) {
      for (double[] matrix : matrices) {
        HostImage result = warper.apply(Warp.inverseMatrix(matrix).border(Border.WRAP), source);
        var exact = new ExactWarp(source, ExactWarp.through(matrix), LINEAR, Border.WRAP);
        assertThat(exact.errors(result, result).max().orElseThrow())
            .as("%s", Arrays.toString(matrix))
            .isLessThan(0.6);
      }
    }
  }

  @Test(dataProviderClass = TestDevices.class, dataProvider = "schedules")
  public void remapping(Schedule schedule) {
    HostImage source = noise(90, 70, PixelFormat.BGR8, 5);
    float[] both = new float[2 * 53 * 41];
    float[][] apart = new float[2][53 * 41];
    Random random = new Random(5);
    for (int i = 0; i < both.length; i++) {
      both[i] = random.nextFloat() * 130 - 20;
      apart[i % 2][i / 2] = both[i];
    }
    Warp joined = Warp.remap(HostImage.of(both, 53, 41, PixelFormat.of(2, SampleType.FLOAT32)));
    Warp split =
        Warp.remap(
            HostImage.of(apart[0], 53, 41, PixelFormat.GRAY_FLOAT),
            HostImage.of(apart[1], 53, 41, PixelFormat.GRAY_FLOAT));
    ExactWarp.Positions positions =
        (x, y) -> new double[] {apart[0][y * 53 + x], apart[1][y * 53 + x]};
    try (Warper warper = Warper.create(TestDevices.with(schedule))) {
      for (Warp warp : List.of(joined, split)) {
        new ExactWarp(source, positions, LINEAR, Border.REFLECT)
            .assertMatches(warper.apply(warp.border(Border.REFLECT), source), source, "maps");
      }
      both[0] = Float.NaN;
      both[3] = Float.POSITIVE_INFINITY;
      both[4] = -1e30f;
      assertThat(warper.apply(joined.border(CONSTANT), source).region(0, 0, 3, 1).toByteArray())
          .containsOnly(77);
    }
  }

  @Test(dataProviderClass = TestDevices.class, dataProvider = "schedules")
  public void areaIsTheExactMean(Schedule schedule) {
    HostImage source = noise(1013, 77, PixelFormat.of(3, SampleType.UINT16), 6);
    try (Warper warper = Warper.create(TestDevices.with(schedule))) {
      for (int[] size : new int[][] {{233, 18}, {1, 1}, {1013, 77}, {1500, 30}, {7, 200}}) {
        HostImage result =
            warper.apply(Warp.resize(size[0], size[1]).interpolation(Interpolation.AREA), source);
        double worst = 0;
        for (int i = 0; i < size[0] * size[1] * 3; i++) {
          int x = i / 3 % size[0];
          int y = i / 3 / size[0];
          double mean = ExactWarp.mean(source, x, y, i % 3, 1013.0 / size[0], 77.0 / size[1]);
          worst = Math.max(worst, Math.abs(result.sample(x, y, i % 3) - mean));
        }
        assertThat(worst).as("%s", result).isLessThan(0.55);
      }
    }
  }

  /** From host to host, and between parts of device images, whose surroundings must not change. */
  private static void check(
      Schedule schedule, Warper warper, Warp plain, int[] size, Random random, ExactWarp exact) {
    Warp warp = plain.interpolation(exact.filter()).border(exact.border());
    PixelFormat format = exact.source().format();
    HostImage canvas = noise(size[2] + 16, size[3] + 2, format, 2);
    int left = random.nextInt(6);
    HostImage before = canvas.region(left, 1, size[2], size[3]).copy();
    HostImage result = before.copy();
    warper.apply(warp, exact.source(), result);
    exact.assertMatches(result, before, "host");

    Accelerator device = TestDevices.with(schedule);
    try (DeviceImage from = device.upload(noise(size[0] + 16, size[1] + 1, format, 3));
        DeviceImage to = device.upload(canvas)) {
      DeviceImage part = from.region(random.nextInt(17), 1, size[0], size[1]);
      exact.source().copyTo(part);
      warper.apply(warp, part, to.region(left, 1, size[2], size[3]));
      HostImage after = canvas.copy();
      to.copyTo(after);
      exact.assertMatches(after.region(left, 1, size[2], size[3]), before, "device");
      before.copyTo(after.region(left, 1, size[2], size[3]));
      assertThat(after.toByteArray()).isEqualTo(canvas.toByteArray());
    }
  }

  /** Turns, scales and shears about the two images' middles. */
  private static double[] randomMatrix(Random random, int[] size, boolean perspective) {
    double angle = random.nextDouble() * 2 * Math.PI;
    double scale = random.nextInt(5) == 0 ? 6 : 0.4 + 1.2 * random.nextDouble();
    double a = scale * Math.cos(angle);
    double b = scale * Math.sin(angle) + 0.2 * random.nextGaussian();
    double d = -scale * Math.sin(angle);
    double e = a * (0.7 + 0.6 * random.nextDouble());
    double c = (size[0] - a * size[2] - b * size[3]) / 2 + random.nextGaussian();
    double f = (size[1] - d * size[2] - e * size[3]) / 2 + random.nextGaussian();
    return perspective
        ? new double[] {
          a, b, c, d, e, f, random.nextDouble(-2e-3, 2e-3), random.nextDouble(-2e-3, 2e-3), 1
        }
        : new double[] {a, b, c, d, e, f};
  }
}
