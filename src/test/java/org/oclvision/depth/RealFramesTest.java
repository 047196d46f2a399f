package org.oclvision.depth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.oclvision.depth.Rigs.values;

import java.awt.geom.Point2D;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import org.oclvision.HostImage;
import org.oclvision.Lens;
import org.oclvision.PixelFormat;
import org.oclvision.Schedule;
import org.oclvision.internal.storage.FileStorage;
import org.oclvision.testing.SharedData;
import org.oclvision.testing.TestDevices;
import org.testng.Reporter;
import org.testng.annotations.DataProvider;
import org.testng.annotations.Test;

/** Real sensors' frames, against iai_kinect2's OpenCL results and against a chessboard. */
public class RealFramesTest {
  private static final String A = "depth/calib/kinect2_504476242542";
  private static final String B = "depth/calib/kinect2_196605135147";

  @DataProvider
  public static Object[][] references() {
    List<Object[]> cases = new ArrayList<>();
    for (int divisor = 1; divisor <= 2; divisor++) {
      for (String frame : List.of("0000", "0010", "0050", "0080")) {
        cases.add(new Object[] {frame, "A", divisor});
      }
      cases.add(new Object[] {"0010", "B", divisor});
    }
    cases.add(new Object[] {"17", "C", 1});
    cases.add(new Object[] {"154", "C", 1});
    return cases.toArray(Object[][]::new);
  }

  @Test(dataProvider = "references")
  public void agreesWithIaiKinect2(String frame, String rigName, int divisor) throws IOException {
    HostImage depth =
        image(rigName.equals("C") ? "vga/" + frame + "_depth" : "kinect2/" + frame + "_sync_depth");
    Calibration rig = asTheOriginalHasIt(read(rigName), FrameSize.of(depth), divisor);
    int[] ours = values(Rigs.register(TestDevices.best().schedule(), rig, depth));
    String name = frame + "_" + rigName + "_" + rig.colorSize();
    int[] theirs = values(image("expected/" + name + "_opencl"));

    int[] valid = IntStream.range(0, ours.length).filter(i -> theirs[i] > 0).toArray();
    int[] both = Arrays.stream(valid).filter(i -> ours[i] > 0).toArray();
    long close =
        Arrays.stream(both).filter(i -> Math.abs(ours[i] - theirs[i]) <= 0.01 * theirs[i]).count();
    double covered = 100.0 * both.length / valid.length;
    double agreeing = 100.0 * (double) close / both.length;
    Reporter.log(
        String.format(Locale.ROOT, "%s: %.2f%% within 1%%, %.2f%% valid", name, agreeing, covered));
    assertThat(agreeing).isGreaterThanOrEqualTo(99.7);
    assertThat(covered).isGreaterThanOrEqualTo(99);
  }

  @Test
  public void recoversTheRowsThatTheOriginalCrops() throws IOException {
    HostImage depth = image("kinect2/0010_sync_depth");
    Calibration rig = asTheOriginalHasIt(read("A"), FrameSize.of(depth), 1);
    HostImage ours = Rigs.register(TestDevices.best().schedule(), rig, depth);
    HostImage theirs = image("expected/0010_A_1920x1080_opencl");
    assertThat(Arrays.stream(values(theirs.region(600, 1060, 700, 20))).max()).hasValue(0);
    assertThat(Arrays.stream(values(ours.region(600, 1060, 700, 20))).filter(z -> z > 0).count())
        .isGreaterThan(12_000);
  }

  /** Each corner that the depth camera found is a label, which must land on the colour's corner. */
  @Test
  public void chessboardCornersLandOnTheRawColourFrame() throws IOException {
    try (DepthRegistration registration = DepthRegistration.create(TestDevices.best(), read("A"))) {
      for (String frame : List.of("0010", "0050")) {
        HostImage depth = image("kinect2/" + frame + "_sync_depth");
        HostImage numbers = Rigs.frame(FrameSize.of(depth), (x, y) -> (y & 255) << 8 | (x & 255));
        HostImage registered = HostImage.allocate(1920, 1080, PixelFormat.GRAY16);
        HostImage carried = HostImage.allocate(1920, 1080, PixelFormat.GRAY16);
        registration.registerWithLabels(depth, numbers, 0, registered, carried);

        int[] sources = values(carried);
        double[] inDepth = corners(frame, "ir");
        double[] inColor = corners(frame, "color");
        double[] misses = new double[inDepth.length / 2];
        for (int i = 0; i < misses.length; i++) {
          Point2D corner = new Point2D.Double(inColor[2 * i], inColor[2 * i + 1]);
          misses[i] = landing(sources, inDepth[2 * i], inDepth[2 * i + 1], corner).distance(corner);
        }
        Arrays.sort(misses);
        Reporter.log(frame + ": corners land a median of " + misses[misses.length / 2] + " px off");
        assertThat(misses[misses.length / 2]).isLessThan(1.5);
      }
    }
  }

  @Test(groups = "slow", dataProvider = "schedules", dataProviderClass = TestDevices.class)
  public void aHundredRunsGiveTheSameBytes(Schedule schedule) throws IOException {
    Rigs.assertRepeatable(schedule, read("A"), image("kinect2/0010_sync_depth"));
  }

  @Test
  public void theSchedulesDifferOnlyByRounding() throws IOException {
    HostImage depth = image("kinect2/0010_sync_depth");
    int[] own = values(Rigs.register(TestDevices.best().schedule(), read("A"), depth));
    int[] portable = values(Rigs.register(Schedule.GPU, read("A"), depth));
    assertThat(
            IntStream.range(0, own.length).filter(i -> Math.abs(own[i] - portable[i]) > 1).count())
        .isLessThan(100);
  }

  /** Bilinear among the centroids of the four labels around a position, sought near a guess. */
  private static Point2D landing(int[] sources, double x, double y, Point2D near) {
    double landedX = 0;
    double landedY = 0;
    for (int corner = 0; corner < 4; corner++) {
      int column = (int) x + corner % 2;
      int row = (int) y + corner / 2;
      int[] pixels =
          IntStream.range(((int) near.getY() - 40) * 1920, ((int) near.getY() + 40) * 1920)
              .filter(i -> sources[i] == ((row & 255) << 8 | (column & 255)))
              .filter(i -> Math.abs(i % 1920 - near.getX()) < 40)
              .toArray();
      double weight = (1 - Math.abs(column - x)) * (1 - Math.abs(row - y));
      landedX += weight * Arrays.stream(pixels).map(i -> i % 1920).average().orElse(0);
      landedY += weight * Arrays.stream(pixels).map(i -> i / 1920).average().orElse(0);
    }
    return new Point2D.Double(landedX, landedY);
  }

  private static double[] corners(String frame, String camera) {
    Path file = SharedData.path("depth/kinect2/" + frame + "_sync_" + camera + "_points.yaml");
    return FileStorage.read(file).get("points").numbers();
  }

  private static Calibration read(String rigName) {
    if (!rigName.equals("C")) {
      return Calibration.read(SharedData.path(rigName.equals("A") ? A : B));
    }
    Path folder = SharedData.path("depth/calib/ros_kinect1");
    return Calibration.read(
        folder, folder.resolve("calibration_depth.yaml"), folder.resolve("calibration_rgb.yaml"));
  }

  /** Undistorted, without the shift, and halved without the half pixel. */
  private static Calibration asTheOriginalHasIt(Calibration rig, FrameSize depth, int divisor) {
    Lens color = rig.colorLens();
    return Calibration.of(
        rig.depthLens(),
        depth,
        Lens.of(
            color.fx() / divisor, color.fy() / divisor, color.cx() / divisor, color.cy() / divisor),
        new FrameSize(rig.colorSize().width() / divisor, rig.colorSize().height() / divisor),
        rig.depthToColor());
  }

  private static HostImage image(String name) throws IOException {
    return HostImage.of(ImageIO.read(SharedData.path("depth/" + name + ".png").toFile()));
  }
}
