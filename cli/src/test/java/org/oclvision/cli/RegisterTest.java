package org.oclvision.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.gson.JsonObject;
import java.awt.geom.Point2D;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.IntBinaryOperator;
import java.util.stream.Stream;
import org.oclvision.HostImage;
import org.oclvision.Lens;
import org.oclvision.PixelFormat;
import org.oclvision.opencv.ImageFiles;
import org.oclvision.testing.SharedData;
import org.testng.annotations.BeforeMethod;
import org.testng.annotations.DataProvider;
import org.testng.annotations.Test;

public class RegisterTest extends FolderTest {
  private static final String CAMERA =
      """
      image_width: 64
      image_height: 48
      camera_matrix: [80, 0, 32, 0, 80, 24, 0, 0, 1]
      distortion_coefficients: [%s, 0, 0, 0]
      """;

  /** A strip at 500 mm moves by 16 pixels, and the wall behind it by 4. */
  private static final IntBinaryOperator STRIP = (x, y) -> x >= 16 && x < 32 ? 500 : 2000;

  @BeforeMethod(alwaysRun = true)
  public void writeRigAndFrame() throws IOException {
    write("rig/depth.yaml", CAMERA.formatted(0));
    write("rig/color.yaml", CAMERA.formatted(0));
    write("rig/pose.yaml", "R: [1, 0, 0, 0, 1, 0, 0, 0, 1]\nT: [0.1, 0, 0]\n");
    write("a.png", grey16(64, 48, STRIP));
    write("rgb.png", coordinates());
  }

  @Test
  void writesDepthPreviewLabelsAndColour() throws IOException {
    write("marks.png", grey16(64, 48, (x, y) -> STRIP.applyAsInt(x, y) == 500 ? 700 : 1));
    Run run =
        register(
            "@a.png -o @out.png --preview @preview.png --color @rgb.png --color-to-depth @seen.png"
                + " --labels @marks.png --registered-labels @moved.png --empty-label 9 --timings");
    JsonObject line = run.expect(0).jsonLines().get(0);
    assertThat(line.get("output").getAsString()).isEqualTo(folder.resolve("out.png").toString());
    assertThat(line.get("validPixels").getAsInt()).isEqualTo(48 * 48);
    assertThat(run.err()).contains("Device ", "project");

    assertThat(row("out.png", 0, 3, 4, 20, 32, 48)).containsExactly(0, 2000, 0, 500, 2000);
    assertThat(row("moved.png", 0, 3, 4, 20, 32, 48)).containsExactly(9, 1, 9, 700, 1);
    assertThat(row("seen.png", 2, 0, 16, 32, 44)).containsExactly(16, 128, 0, 192);
    assertThat(row("seen.png", 3, 0, 16, 32, 44)).containsExactly(255, 255, 0, 255);
    // Blue is far. The colour frame has none, so a hole has none either.
    int[] blue = row("preview.png", 0, 4, 20, 32);
    assertThat(blue[0]).isGreaterThan(100);
    assertThat(blue[1]).isZero();
    assertThat(blue[2]).isLessThan(20);
  }

  @Test
  void passesItsOptionsOn() throws IOException {
    register("@a.png -o @out.png --size 32x24 --far 1 --depth-shift 0.3").expect(0);
    assertThat(ImageFiles.read(folder.resolve("out.png")).toShortArray())
        .hasSize(32 * 24)
        .containsOnly(0, 800);
    register("@a.png -o @out.png --depth-unit 0.004 --near 3").expect(0);
    assertThat(row("out.png", 0, 0, 1, 25)).containsExactly(0, 2000, 0);
    assertThat(register("@a.png -o @out.png --near 3").expect(0).err()).contains("gives no depth");
  }

  @Test
  void whatCompileWritesAlsoUndistortsTheColours() throws IOException {
    write("rig/color.yaml", CAMERA.formatted(-0.3));
    Run.of("compile", "depth", "-o", folder.resolve("depth.bin")).expect(0);
    String words = "@a.png -o @out.png --color @rgb.png --undistorted --cloud ";
    register(words + "@ahead.ply --binary @depth.bin").expect(0);
    register(words + "@usual.ply").expect(0);
    assertThat(folder.resolve("ahead.ply")).hasSameBinaryContentAs(folder.resolve("usual.ply"));
  }

  @DataProvider
  Object[][] geometries() {
    return new Object[][] {{"", -0.3}, {"--undistorted", -0.3}, {"--color-is-undistorted", 0.0}};
  }

  @Test(dataProvider = "geometries")
  void theCloudsColoursLineUp(String option, double pictureDistortion) throws IOException {
    write("rig/color.yaml", CAMERA.formatted(-0.3));
    register("@a.png -o @out.png --color @rgb.png --cloud @cloud.ply " + option).expect(0);
    byte[] ply = Files.readAllBytes(folder.resolve("cloud.ply"));
    int start = new String(ply, StandardCharsets.ISO_8859_1).indexOf("end_header\n") + 11;
    ByteBuffer points = ByteBuffer.wrap(ply).position(start).order(ByteOrder.LITTLE_ENDIAN);
    assertThat(points.remaining()).isGreaterThan(16 * 2000);
    Lens lens = Lens.of(80, 80, 32, 24, pictureDistortion, 0, 0, 0);
    while (points.hasRemaining()) {
      float[] xyz = {points.getFloat(), points.getFloat(), points.getFloat()};
      int rgba = points.getInt();
      Point2D at = lens.project(xyz[0] / xyz[2], xyz[1] / xyz[2]);
      assertThat(at.distance((rgba & 255) / 4.0, (rgba >> 8 & 255) / 4.0))
          .isCloseTo(0, within(0.3));
    }
  }

  @Test
  void oneFolderMayHoldEveryStream() throws IOException {
    for (String name : new String[] {"0_depth", "0_ir", "0_label", "chair", "chair_label"}) {
      write("in/" + name + ".png", grey16(64, 48, STRIP));
    }
    write("in/0_color.png", coordinates());
    write("in/chair_rgb.jpg", coordinates());
    Run run =
        register("@in -o @out --color @in --cloud @clouds --labels @in --registered-labels @out")
            .expect(0);
    assertThat(run.err()).contains("2 of its 7 images");
    assertThat(folder.resolve("out").toFile().list())
        .containsExactlyInAnyOrder(
            "0_depth.png", "0_depth-labels.png", "chair.png", "chair-labels.png");
  }

  @Test
  void worksThroughAFolderAndPairsFramesByName() throws IOException {
    float[] metres = new float[64 * 48];
    Arrays.fill(metres, 1.2345f);
    write("in/1_depth.png", grey16(64, 48, STRIP));
    write("in/2_depth.png", grey16(32, 24, STRIP));
    write("in/3_depth.png", "not an image");
    write("in/4_depth.png", grey16(64, 48, STRIP));
    write("in/5_depth.tif", HostImage.of(metres, 64, 48, PixelFormat.GRAY_FLOAT));
    write("in/6_depth.png", coordinates());
    for (String name : new String[] {"1_rgb.jpg", "2.png", "3.png", "color-5.png"}) {
      write("colors/" + name, coordinates());
    }
    Run run = register("@in -o @out.1 --color @colors --cloud @out.1 --preview @out.1").expect(1);
    assertThat(run.jsonLines()).hasSize(2);
    assertThat(run.err())
        .contains(
            "2_depth.png: the depth frame is 32x24, but " + folder.resolve("rig/depth.yaml"),
            "3_depth.png: ",
            "4_depth.png: no image in",
            "6_depth.png: depth has one channel");
    try (Stream<Path> written = Files.list(folder.resolve("out.1"))) {
      assertThat(written.map(file -> file.getFileName().toString()))
          .containsExactlyInAnyOrder(
              "1_depth.png",
              "1_depth.ply",
              "1_depth-preview.png",
              "5_depth.tif",
              "5_depth.ply",
              "5_depth-preview.png");
    }
    assertThat(ImageFiles.read(folder.resolve("out.1/5_depth.tif")).toFloatArray())
        .containsOnly(0, 1.2345f);
  }

  @Test
  void neverOverwritesAnInput() throws IOException {
    byte[] before = Files.readAllBytes(folder.resolve("a.png"));
    assertThat(register("@a.png -o @a.png").expect(2).err()).contains("would be overwritten");
    assertThat(register("@a.png -o @b.png --color @rgb.png --preview @rgb.png").expect(2).err())
        .contains("would be overwritten");
    assertThat(register("@a.png -o @.").expect(0).out()).contains("a-2.png");
    assertThat(folder.resolve("a.png")).hasBinaryContent(before);
  }

  @DataProvider
  Object[][] refusals() {
    return new Object[][] {
      {"@rgb.png -o @out.png", 2, "is one file; name a folder for 2 frames"},
      {"@rgb.png -o @out --color @rgb.png --cloud @out", 2, "is one image"},
      {"-o @out.png --cloud @rig/pose.yaml", 2, "saved as .ply"},
      {"-o @out.png --color @rgb.png", 2, "--color needs"},
      {"-o @out.png --color-to-depth @seen.png", 2, "needs --color"},
      {"-o @out.png --labels @a.png", 2, "go together"},
      {"-o @out.png --size 0x4", 2, "1 to 16384"},
      {"-o @out.png --edge-limit 5", 2, "edge limit"},
      {"-o @out.png --depth-unit 1000", 2, "0.001 for millimetres"},
      {"-o @out.png --depth-shift 25", 2, "at most 2 m"},
      {"-o @out.png --color-resolution 4k", 2, "720p, 1080p"},
      {"-o @out.png --color-size 640x480", 1, "color.yaml: the frames are 640x480"},
      {"-o @out.jpg", 1, "cannot hold 16-bit"},
      {"-o @out.png --labels @a.png --registered-labels @moved.jpg", 1, "moved.jpg"},
      {"-o @out.png --labels @rgb.png --registered-labels @moved.png", 1, "labels have one"}
    };
  }

  @Test(dataProvider = "refusals")
  void refusesAndWritesNothing(String words, int status, String explanation) {
    assertThat(register("@a.png " + words).expect(status).err()).contains(explanation);
    assertThat(folder.path()).isDirectoryNotContaining("glob:**/out*");
  }

  @Test
  void refusesAColourFrameOfAnotherSize() throws IOException {
    write("wide.png", HostImage.allocate(64, 36, PixelFormat.BGR8));
    assertThat(register("@a.png -o @out.png --color @wide.png --preview @p.png").expect(1).err())
        .contains("wide.png: it is 64x36, but the colour camera was calibrated at 64x48");
  }

  @Test
  void namesTheOptionThatSettlesWhatIsOpen() throws IOException {
    Files.delete(folder.resolve("rig/color.yaml"));
    write("rig/right.yaml", CAMERA.formatted(0).replaceAll("image_.*", ""));
    assertThat(register("@a.png -o @out.png").expect(2).err()).contains("--color-camera");
    String named = "@a.png -o @out.png --color-camera @rig/right.yaml";
    assertThat(register(named).expect(2).err()).contains("right.yaml", "--color-size");
    assertThat(register(named + " --color-size 64x48").expect(0).out()).contains("2304");
  }

  @Test
  void takesTheAzureKinectsModeFromTheFrame() throws IOException {
    Path json = SharedData.path("depth/calib/azure_kinect/TestCalibration.json");
    write("k4a.png", grey16(512, 512, (x, y) -> 1000));
    String words = "@k4a.png -o @out.png --color-resolution 720P";
    assertThat(registerWith(json, words).expect(0).out()).contains("\"validPixels\":" + 1280 * 720);
    assertThat(registerWith(json, words + " --depth-mode nfov_unbinned").expect(1).err())
        .contains("is for 640x576");
  }

  private Run register(String words) {
    return registerWith(folder.resolve("rig"), words);
  }

  private Run registerWith(Path calibration, String words) {
    return Run.of("register", Run.words(folder.path(), words), "--calibration", calibration);
  }

  private int[] row(String name, int channel, int... columns) {
    HostImage image = ImageFiles.read(folder.resolve(name));
    return Arrays.stream(columns).map(x -> (int) image.sample(x, 10, channel)).toArray();
  }

  private static HostImage grey16(int width, int height, IntBinaryOperator valueAt) {
    short[] values = new short[width * height];
    for (int i = 0; i < values.length; i++) {
      values[i] = (short) valueAt.applyAsInt(i % width, i / width);
    }
    return HostImage.of(values, width, height, PixelFormat.GRAY16);
  }

  /** Red is four times the column, and green four times the row. */
  private static HostImage coordinates() {
    byte[] rgb = new byte[3 * 64 * 48];
    for (int i = 0; i < 64 * 48; i++) {
      rgb[3 * i] = (byte) (i % 64 * 4);
      rgb[3 * i + 1] = (byte) (i / 64 * 4);
    }
    return HostImage.of(rgb, 64, 48, PixelFormat.RGB8);
  }

  private void write(String name, String text) throws IOException {
    Files.writeString(inExistingFolder(name), text);
  }

  private void write(String name, HostImage image) throws IOException {
    ImageFiles.write(inExistingFolder(name), image);
  }

  private Path inExistingFolder(String name) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    return folder.resolve(name);
  }
}
