package org.oclvision.depth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.oclvision.PixelFormat.GRAY16;
import static org.oclvision.PixelFormat.GRAY_FLOAT;

import java.awt.Point;
import java.awt.geom.Point2D;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import org.oclvision.Lens;
import org.oclvision.PixelFormat;
import org.oclvision.Schedule;
import org.oclvision.testing.TestDevices;
import org.testng.annotations.Test;

/** Registration against the same scene traced from the colour camera in double precision. */
@Test(dataProvider = "schedules", dataProviderClass = TestDevices.class)
public class AnalyticSceneTest {
  private static final FrameSize QVGA = new FrameSize(320, 240);
  private static final Lens PINHOLE = Lens.of(300, 300, 159.3, 120.2);

  public void slantedPlanesHaveNoBias(Schedule schedule) {
    Calibration rig = Rigs.kinectLike();
    for (double[] slope : new double[][] {{0.5, 0}, {-0.5, 0}, {0, 0.6}, {0.3, -0.4}}) {
      for (PixelFormat format : List.of(GRAY16, GRAY_FLOAT)) {
        Comparison result =
            new Comparison(schedule, rig, Scene.plane(1.2, slope[0], slope[1]), format);
        result.assertComplete(50_000);
        assertThat(result.errors.getAverage()).isCloseTo(0, within(0.05));
        assertThat(result.sizes.getAverage()).isLessThan(0.4);
      }
    }
  }

  @Test(groups = "slow", dataProvider = "schedules", dataProviderClass = TestDevices.class)
  public void steepPlanesHaveLittleBias(Schedule schedule) {
    Lens kinect = Lens.of(366, 366, 256, 207, 0.09, -0.27, 0, 0, 0.1);
    FrameSize kinectSize = new FrameSize(512, 424);
    FrameSize vga = new FrameSize(640, 480);
    Lens hd = Lens.of(1060, 1060, 960, 540);
    Extrinsics motion = Rigs.kinectLike().depthToColor();
    for (Calibration rig :
        List.of(
            Calibration.of(kinect, kinectSize, hd, new FrameSize(1920, 1080), motion),
            Calibration.of(
                kinect, kinectSize, hd.scaled(0.5, 0.5), new FrameSize(960, 540), motion),
            Calibration.of(
                Lens.of(580, 580, 320, 240), vga, Lens.of(525, 525, 320, 240), vga, motion))) {
      assertThat(biasOn(schedule, Scene.plane(1.2, 1, 0), rig)).isCloseTo(0, within(0.05));
      assertThat(biasOn(schedule, Scene.plane(1.2, 0.7, 0.7), rig)).isCloseTo(0, within(0.05));
      assertThat(biasOn(schedule, Scene.plane(1.2, 0, -1.73), rig)).isCloseTo(0, within(0.2));
      assertThat(biasOn(schedule, Scene.plane(1.2, 0, -2.75), rig))
          .isCloseTo(0, within(rig.colorSize().equals(vga) ? 0.35 : 0.2));
    }
  }

  public void randomRigsAgreeWithTheTrace(Schedule schedule) {
    Random random = new Random(4);
    for (int i = 0; i < 12; i++) {
      Extrinsics motion =
          Rigs.turned(
              random.nextGaussian(),
              random.nextGaussian(),
              4 * random.nextGaussian(),
              random.nextDouble(-50, 50),
              random.doubles(3, -0.15, 0.15).toArray());
      Calibration rig = Calibration.of(lens(random), QVGA, lens(random), QVGA, motion);
      Scene plane = Scene.plane(1.5, random.nextDouble(-0.4, 0.4), random.nextDouble(-0.4, 0.4));
      Comparison result = new Comparison(schedule, rig, plane, GRAY16);
      result.assertComplete(2000);
      assertThat(result.errors.getAverage()).as("rig %s", i).isCloseTo(0, within(0.2));
      assertThat(result.sizes.getAverage()).as("rig %s", i).isLessThan(1);
    }
  }

  public void aSphereHidesTheWallAndCastsAShadow(Schedule schedule) {
    Calibration rig =
        Calibration.of(PINHOLE, QVGA, PINHOLE, QVGA, Rigs.turned(0, 1, 0, -5, 0.2, 0.03, 0));
    Scene scene = Scene.sphere(0, 0, 1, 0.25).and(Scene.plane(2, 0.1, 0));
    Comparison result = new Comparison(schedule, rig, scene, GRAY16);
    int wall = 0;
    int sphere = 0;
    int shadow = 0;
    for (int i = 0; i < result.got.length; i++) {
      if (result.isOnAnEdge(i)) {
        continue;
      }
      if (result.truth[i] > 1.5 && !result.seen[i]) {
        assertThat(result.got[i]).as("shadow at %s", i).isZero();
        shadow++;
      } else if (result.seen[i] && (result.got[i] > 0 || result.truth[i] > 1.5)) {
        assertThat(result.got[i]).as("pixel %s", i).isCloseTo(result.truth[i], withinPercentage(1));
        wall += result.truth[i] > 1.5 ? 1 : 0;
        sphere += result.truth[i] < 1.5 ? 1 : 0;
      }
    }
    assertThat(result.sizes.getAverage()).isLessThan(0.4);
    assertThat(wall).isGreaterThan(40_000);
    assertThat(sphere).isGreaterThan(15_000);
    assertThat(shadow).isGreaterThan(2000);
  }

  public void theWholeViewIsCoveredAtAnyRotation(Schedule schedule) {
    for (Extrinsics motion :
        List.of(
            Rigs.turned(0, 0, 1, 45, 0.05, 0, 0),
            Rigs.turned(0, 0, 1, 90, 0.05, 0, 0),
            Rigs.turned(0, 0, 1, 180, 0.05, 0, 0),
            Rigs.turned(1, 0, 0, 30, 0.05, 0, 0),
            Rigs.turned(0, 1, 0, -45, 0.05, 0, 0))) {
      Calibration rig = Calibration.of(PINHOLE, QVGA, PINHOLE, QVGA, motion);
      Comparison result = new Comparison(schedule, rig, Scene.plane(1, 0, 0), GRAY16);
      result.assertComplete(8000);
      assertThat(result.errors.getAverage()).isCloseTo(0, within(0.2));
    }
  }

  public void camerasAtRightAnglesSeeTheSamePlane(Schedule schedule) {
    // The colour camera stands a metre to the right of the plane's middle, and looks left.
    Calibration rig =
        Calibration.of(PINHOLE, QVGA, PINHOLE, QVGA, Rigs.turned(0, 1, 0, 90, -1, 0, 1));
    Comparison result = new Comparison(schedule, rig, Scene.plane(1, 1, 0), GRAY16);
    result.assertComplete(30_000);
    assertThat(result.errors.getAverage()).isCloseTo(0, within(0.2));
  }

  public void magnificationLeavesNoCracks(Schedule schedule) {
    Scene plane = Scene.plane(1, 0.05, 0.02);
    for (double closer : new double[] {0.5, 0.75, 0.9}) {
      Calibration near =
          Calibration.of(PINHOLE, QVGA, PINHOLE, QVGA, Extrinsics.ofTranslation(0, 0, -closer));
      new Comparison(schedule, near, plane, GRAY16).assertComplete(70_000);
    }
    Calibration longLens =
        Calibration.of(
            PINHOLE,
            QVGA,
            Lens.of(20_000, 20_000, 160, 120),
            QVGA,
            Extrinsics.ofTranslation(0.2, 0.2, 0));
    new Comparison(schedule, longLens, plane, GRAY16).assertComplete(70_000);
  }

  public void aFarColourCameraHasNoBias(Schedule schedule) {
    Calibration rig =
        Calibration.of(PINHOLE, QVGA, PINHOLE, QVGA, Extrinsics.ofTranslation(0, 0, 1.5));
    Comparison result = new Comparison(schedule, rig, Scene.plane(1, 0.6, 0.2), GRAY16);
    result.assertComplete(8000);
    assertThat(result.errors.getAverage()).isCloseTo(0, within(0.2));
  }

  /** The mean signed error in millimetres, within a Kinect's range. */
  private static double biasOn(Schedule schedule, Scene scene, Calibration rig) {
    double[] got = Rigs.metres(Rigs.register(schedule, rig, Rigs.measure(scene, rig, GRAY16)));
    double[] truth = scene.render(rig.colorLens(), rig.colorSize(), rig.depthToColor().inverse());
    return IntStream.range(0, got.length)
        .filter(i -> got[i] > 0 && truth[i] > 0 && truth[i] < 4.5)
        .mapToDouble(i -> 1000 * (got[i] - truth[i]))
        .average()
        .orElseThrow();
  }

  private static Lens lens(Random random) {
    double focal = random.nextDouble(220, 500);
    double[] terms = random.doubles(new int[] {4, 5, 8}[random.nextInt(3)], -0.1, 0.1).toArray();
    terms[2] /= 20;
    terms[3] /= 20;
    return Lens.of(
        focal,
        focal * random.nextDouble(0.95, 1.05),
        random.nextDouble(150, 170),
        random.nextDouble(110, 130),
        terms);
  }

  private static final class Comparison {
    private static final int EDGE_PIXELS = 3;

    final double[] got;
    final double[] truth;

    /** Whether the depth camera sees the point that a colour pixel shows. */
    final boolean[] seen;

    /** In millimetres, away from edges. */
    final DoubleSummaryStatistics errors = new DoubleSummaryStatistics();

    final DoubleSummaryStatistics sizes = new DoubleSummaryStatistics();
    private final FrameSize size;
    private final List<Point> missing = new ArrayList<>();
    private int invented;

    Comparison(Schedule schedule, Calibration rig, Scene scene, PixelFormat format) {
      size = rig.colorSize();
      got = Rigs.metres(Rigs.register(schedule, rig, Rigs.measure(scene, rig, format)));
      truth = scene.render(rig.colorLens(), size, rig.depthToColor().inverse());
      seen = new boolean[got.length];
      for (int i = 0; i < got.length; i++) {
        seen[i] = truth[i] > 0 && isSeen(rig, scene, i);
      }
      for (int i = 0; i < got.length; i++) {
        if (isOnAnEdge(i)) {
          continue;
        }
        if (seen[i] && got[i] == 0) {
          missing.add(new Point(i % size.width(), i / size.width()));
        }
        invented += !seen[i] && got[i] > 0 ? 1 : 0;
        if (seen[i] && got[i] > 0) {
          errors.accept(1000 * (got[i] - truth[i]));
          sizes.accept(1000 * Math.abs(got[i] - truth[i]));
        }
      }
    }

    void assertComplete(int atLeast) {
      assertThat(missing).as("pixels that are missing").isEmpty();
      assertThat(invented).as("pixels that the depth camera cannot have seen").isZero();
      assertThat(errors.getCount()).isGreaterThan(atLeast);
    }

    boolean isOnAnEdge(int pixel) {
      for (int dy = -EDGE_PIXELS; dy <= EDGE_PIXELS; dy += EDGE_PIXELS) {
        for (int dx = -EDGE_PIXELS; dx <= EDGE_PIXELS; dx += EDGE_PIXELS) {
          int x = pixel % size.width() + dx;
          int y = pixel / size.width() + dy;
          int other = y * size.width() + x;
          if (x < 0
              || y < 0
              || x >= size.width()
              || y >= size.height()
              || seen[other] != seen[pixel]
              || Math.abs(truth[other] - truth[pixel]) > 0.2 * truth[pixel]) {
            return true;
          }
        }
      }
      return false;
    }

    private boolean isSeen(Calibration rig, Scene scene, int pixel) {
      double z = truth[pixel];
      Optional<Point2D> ray =
          rig.colorLens().unproject(pixel % size.width(), Math.floorDiv(pixel, size.width()));
      double[] point =
          rig.depthToColor().inverse().apply(z * ray.get().getX(), z * ray.get().getY(), z);
      double x = point[0] / point[2];
      double y = point[1] / point[2];
      Point2D at = rig.depthLens().project(x, y);
      FrameSize frame = rig.depthSize().orElseThrow();
      return point[2] > 0
          && Math.hypot(x, y) < rig.depthLens().foldRadius()
          && at.getX() >= 0
          && at.getY() >= 0
          && at.getX() <= frame.width() - 1
          && at.getY() <= frame.height() - 1
          && scene.hit(new double[3], point) > 1 - 1e-6;
    }
  }
}
