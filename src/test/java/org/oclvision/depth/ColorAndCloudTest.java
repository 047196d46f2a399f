package org.oclvision.depth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;
import static org.oclvision.PixelFormat.GRAY16;
import static org.oclvision.depth.Rigs.SMALL;
import static org.oclvision.depth.Rigs.values;

import java.awt.geom.Point2D;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.oclvision.ChannelOrder;
import org.oclvision.HostImage;
import org.oclvision.Lens;
import org.oclvision.PixelFormat;
import org.oclvision.SampleType;
import org.oclvision.Schedule;
import org.oclvision.testing.TempFolder;
import org.oclvision.testing.TestDevices;
import org.oclvision.testing.TestImages;
import org.testng.annotations.Test;

/** What travels with the depth: colour, labels and points. */
@Test(dataProvider = "schedules", dataProviderClass = TestDevices.class)
public class ColorAndCloudTest {
  private static final Calibration RIG = Rigs.kinectLike();
  private static final Scene SCENE = Scene.sphere(0, 0, 0.6, 0.15).and(Scene.plane(2, 0.2, 0));

  /** Red is half the column and green is half the row, so a colour tells where it came from. */
  private static HostImage coordinates() {
    byte[] bytes = new byte[3 * RIG.colorSize().pixels()];
    for (int i = 0; i < RIG.colorSize().pixels(); i++) {
      bytes[3 * i] = (byte) (i % 480 / 2);
      bytes[3 * i + 1] = (byte) (i / 480 / 2);
    }
    return HostImage.of(bytes, 480, 270, PixelFormat.RGB8);
  }

  private static List<RegistrationOptions> bothGeometriesAndSizes() {
    return List.of(
        Rigs.DEFAULTS,
        RegistrationOptions.builder()
            .geometry(ColorGeometry.UNDISTORTED)
            .outputSize(new FrameSize(320, 180))
            .build());
  }

  private static Lens colorLens(RegistrationOptions options) {
    return options.geometry() == ColorGeometry.RAW
        ? RIG.colorLens()
        : RIG.colorLens().withoutDistortion();
  }

  public void depthPixelsGetTheColourThatTheyProjectTo(Schedule schedule) {
    for (RegistrationOptions options : bothGeometriesAndSizes()) {
      HostImage depth = Rigs.measure(SCENE, RIG, GRAY16);
      HostImage painted = HostImage.allocate(256, 212, PixelFormat.RGBA8);
      try (DepthRegistration registration =
          DepthRegistration.create(TestDevices.with(schedule), RIG, options)) {
        registration.colorToDepth(depth, coordinates(), painted);
      }
      byte[] rgba = painted.toByteArray();
      double[] metres = Rigs.metres(depth);
      double[] eye = RIG.depthToColor().inverse().translation();
      int[][] counts = new int[2][2];
      for (int i = 0; i < metres.length; i++) {
        Point2D ray = RIG.depthLens().unproject(i % 256, Math.floorDiv(i, 256)).orElseThrow();
        double[] point = {metres[i] * ray.getX(), metres[i] * ray.getY(), metres[i]};
        double[] moved = RIG.depthToColor().apply(point[0], point[1], point[2]);
        Point2D at = colorLens(options).project(moved[0] / moved[2], moved[1] / moved[2]);
        boolean colored = rgba[4 * i + 3] != 0;
        if (colored) {
          assertThat(
                  at.distance(2.0 * (rgba[4 * i] & 255) + 0.5, 2.0 * (rgba[4 * i + 1] & 255) + 0.5))
              .isLessThan(1.6);
        }
        if (at.getX() > 0 && at.getX() < 479 && at.getY() > 0 && at.getY() < 269) {
          double[] sight = {point[0] - eye[0], point[1] - eye[1], point[2] - eye[2]};
          counts[SCENE.hit(eye, sight) > 0.9 ? 1 : 0][colored ? 1 : 0]++;
        }
      }
      assertThat(counts[0][1]).as("hidden, with colour").isZero();
      assertThat(counts[0][0]).as("hidden, without colour").isGreaterThan(1500);
      // The sphere's outline is 300 pixels long, and a band of up to three goes without.
      assertThat(counts[1][0]).as("visible, without colour").isLessThan(900);
      assertThat(counts[1][1]).as("visible, with colour").isGreaterThan(40_000);
    }
  }

  public void everyChannelOrderGivesTheSameColours(Schedule schedule) {
    try (DepthRegistration registration =
        DepthRegistration.create(TestDevices.with(schedule), Rigs.small(0, 0, 0))) {
      for (ChannelOrder order : ChannelOrder.values()) {
        HostImage color = TestImages.noise(16, 12, new PixelFormat(order, SampleType.UINT8), 5);
        HostImage painted = registration.colorToDepth(Rigs.wall(SMALL, 900), color);
        PointCloud cloud = registration.pointCloud(Rigs.wall(SMALL, 900), color);
        int red = (int) color.sample(15, 11, order.red());
        int green = (int) color.sample(15, 11, order.green());
        int blue = (int) color.sample(15, 11, order.blue());
        assertThat(painted.region(15, 11, 1, 1).toByteArray())
            .containsExactly(blue, green, red, 255);
        assertThat(cloud.rgb(191)).isEqualTo(red << 16 | green << 8 | blue);
      }
    }
  }

  public void labelsCoverExactlyThePixelsWithDepth(Schedule schedule) {
    HostImage depth = Rigs.measure(SCENE, RIG, GRAY16);
    int[] depths = values(depth);
    HostImage labels =
        Rigs.frame(FrameSize.of(depth), (x, y) -> depths[256 * y + x] < 1000 ? 300 : 60_000);
    HostImage registered = HostImage.allocate(480, 270, GRAY16);
    HostImage carried = HostImage.allocate(480, 270, GRAY16);
    try (DepthRegistration registration =
        DepthRegistration.create(TestDevices.with(schedule), RIG)) {
      registration.registerWithLabels(depth, labels, 9, registered, carried);
      assertThat(values(registered)).isEqualTo(values(registration.register(depth)));
      assertThatIllegalArgumentException()
          .isThrownBy(
              () -> registration.registerWithLabels(depth, labels, 65_536, registered, carried));
      assertThatIllegalArgumentException()
          .isThrownBy(() -> registration.registerWithLabels(depth, labels, 0, carried, carried));
    }
    assertThat(values(carried))
        .isEqualTo(
            Arrays.stream(values(registered))
                .map(z -> z == 0 ? 9 : z < 1000 ? 300 : 60_000)
                .toArray());
  }

  public void theCloudLiesOnThePlaneAndLinesUpWithTheColour(Schedule schedule) {
    Extrinsics colorToDepth = RIG.depthToColor().inverse();
    for (RegistrationOptions options : bothGeometriesAndSizes()) {
      for (PixelFormat format : List.of(GRAY16, PixelFormat.GRAY_FLOAT)) {
        try (DepthRegistration registration =
            DepthRegistration.create(TestDevices.with(schedule), RIG, options)) {
          HostImage registered =
              registration.register(Rigs.measure(Scene.plane(1, 0.3, 0.1), RIG, format));
          PointCloud cloud = registration.pointCloud(registered, coordinates());
          assertThat((long) cloud.size())
              .isEqualTo(Arrays.stream(Rigs.metres(registered)).filter(z -> z > 0).count());
          for (int i = 0; i < cloud.size(); i += 37) {
            double[] point = colorToDepth.apply(cloud.x(i), cloud.y(i), cloud.z(i));
            assertThat(point[2] - 0.3 * point[0] - 0.1 * point[1]).isCloseTo(1, within(0.004));
            Point2D at =
                colorLens(options).project(cloud.x(i) / cloud.z(i), cloud.y(i) / cloud.z(i));
            assertThat(
                    at.distance(
                        2.0 * (cloud.rgb(i) >> 16) + 0.5, 2.0 * (cloud.rgb(i) >> 8 & 255) + 0.5))
                .isLessThan(1.2);
          }
        }
      }
    }
  }

  public void aPlyFileIsItsHeaderAndTheBuffer(Schedule schedule) throws IOException {
    HostImage registered = Rigs.frame(SMALL, (x, y) -> x == 12 && y < 2 ? 2000 : 0);
    try (TempFolder folder = new TempFolder();
        DepthRegistration registration =
            DepthRegistration.create(TestDevices.with(schedule), Rigs.small(0, 0, 0))) {
      PointCloud plain = registration.pointCloud(registered);
      assertThat(new float[] {plain.x(0), plain.y(0), plain.z(0), plain.y(1)})
          .containsExactly(new float[] {0.4f, -0.6f, 2, -0.5f}, within(1e-6f));
      PointCloud colored =
          registration.pointCloud(registered, TestImages.noise(16, 12, PixelFormat.BGR8, 6));
      String header =
          "ply\nformat binary_little_endian 1.0\nelement vertex 2\n"
              + "property float x\nproperty float y\nproperty float z\n";
      String colors =
          "property uchar red\nproperty uchar green\nproperty uchar blue\nproperty uchar alpha\n";
      for (PointCloud cloud : List.of(plain, colored)) {
        Path file = folder.resolve("cloud.ply");
        cloud.writePly(file);
        String start = header + (cloud.isColored() ? colors : "") + "end_header\n";
        byte[] bytes = Files.readAllBytes(file);
        assertThat(bytes)
            .startsWith(start.getBytes(StandardCharsets.US_ASCII))
            .hasSize(start.length() + 2 * (cloud.isColored() ? 16 : 12));
        assertThat(ByteBuffer.wrap(bytes).position(start.length())).isEqualTo(cloud.buffer());
      }
    }
  }

  public void aColourFrameOfAnotherSizeIsRefused(Schedule schedule) {
    try (DepthRegistration registration =
        DepthRegistration.create(TestDevices.with(schedule), Rigs.small(0, 0, 0))) {
      HostImage color = HostImage.allocate(16, 9, PixelFormat.BGR8);
      assertThatIllegalArgumentException()
          .isThrownBy(() -> registration.colorToDepth(Rigs.wall(SMALL, 900), color))
          .withMessage("the colour frame is 16x9, but the calibration is for 16x12");
    }
  }
}
