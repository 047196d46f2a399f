package org.oclvision.depth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.oclvision.Lens;
import org.oclvision.depth.AzureKinect.ColorResolution;
import org.oclvision.depth.AzureKinect.DepthMode;
import org.oclvision.testing.TempFolder;
import org.oclvision.testing.TestDevices;
import org.oclvision.testing.TextFiles;
import org.testng.annotations.AfterMethod;
import org.testng.annotations.BeforeMethod;
import org.testng.annotations.Test;

/** One rig, written in every format. */
public class CalibrationReaderTest {
  private static final Lens DEPTH = Lens.of(365, 366, 255, 205, 0.1, -0.2, 0.01, 0.02, 0.05);
  private static final Lens COLOR = Lens.of(1060, 1061, 955, 535, 0.03, -0.04, 0.001, 0.002, 0);
  private static final FrameSize DEPTH_SIZE = new FrameSize(512, 424);
  private static final FrameSize COLOR_SIZE = new FrameSize(1920, 1080);

  private static final String DEPTH_K = "365, 0, 255, 0, 366, 205, 0, 0, 1";
  private static final String DEPTH_D = "0.1, -0.2, 0.01, 0.02, 0.05";
  private static final String COLOR_K = "1060, 0, 955, 0, 1061, 535, 0, 0, 1";
  private static final String COLOR_D = "0.03, -0.04, 0.001, 0.002, 0";
  private static final String BY_ROWS = "0.96, -0.28, 0, 0.28, 0.96, 0, 0, 0, 1";
  private static final String BY_COLUMNS = "0.96, 0.28, 0, -0.28, 0.96, 0, 0, 0, 1";
  private static final String MOVE = "-0.05, 0.002, 0.01";
  private static final String POSE =
      matrix("rotation", 3, BY_ROWS) + matrix("translation", 3, MOVE);

  private static final String REALSENSE_JSON =
      """
      {
      \t"depth": {"width": 512, "height": 424, "ppx": 255, "ppy": 205, "fx": 365, "fy": 366,
      \t\t"model": "distortion.brown_conrady", "coeffs": [%s]},
      \t"color": {"intrinsics":{"width":1920,"height":1080,"ppx":955,"ppy":535,"fx":1060,"fy":1061,
      \t\t"model":2,"coeffs":[%s]}},
      \t"depth_to_color": {"rotation": [%s], "translation": [%s]},
      \t"depth_scale": 0.00025
      }
      """
          .formatted(DEPTH_D, COLOR_D, BY_COLUMNS, MOVE);

  private TempFolder folder;

  @BeforeMethod
  public void createFolder() {
    folder = new TempFolder();
  }

  @AfterMethod
  public void deleteFolder() {
    folder.close();
  }

  @Test
  public void readsAnIaiKinect2Folder() {
    writeIaiFolder();
    write("0000_color_points.yaml", "%YAML:1.0\npoints: [1, 2]\n");
    write("notes.txt", "calibrated: on: Monday");
    assertThat(assertIsTheRig(Calibration.read(folder.path())).depthShift()).isZero();
    write("calib_depth.yaml", "%YAML:1.0\ndepthShift: -12.5\n");
    Calibration shifted = Calibration.read(folder.path());
    assertThat(shifted.depthShift()).isEqualTo(-0.0125);
    assertThat(shifted.depthSize()).isEmpty();
  }

  @Test
  public void readsRosFilesAndMessages() {
    Path depth = write("ir.yaml", rosCamera(512, 424, DEPTH_K, DEPTH_D));
    Path color =
        write(
            "echoed.yaml",
            """
            header:
              frame_id: "camera_color_optical_frame"
            height: 1080
            width: 1920
            distortion_model: "plumb_bob"
            D: [%s]
            K: [%s]
            R: [1, 0, 0, 0, 1, 0, 0, 0, 1]
            roi: {height: 0, width: 0}
            ---
            """
                .formatted(COLOR_D, COLOR_K));
    String transform =
        """
        header: {frame_id: camera_rgb_optical_frame}
        child_frame_id: camera_depth_optical_frame
        transform:
          translation: {x: -0.05, y: 0.002, z: 0.01}
          rotation: {x: 0, y: 0, z: 0.1414213562373095, w: 0.9899494936611666}
        """;
    for (String pose :
        new String[] {
          transform,
          "depth_rgb_rotation: [%s]\ndepth_rgb_translation: [%s]".formatted(BY_ROWS, MOVE),
          "rotation: [[0.96, -0.28, 0], [0.28, 0.96, 0], [0, 0, 1]]\ntranslation: [" + MOVE + "]",
          "header: {frame_id: depth_to_color_extrinsics}\nrotation: [%s]\ntranslation: [%s]"
              .formatted(BY_COLUMNS, MOVE)
        }) {
      Calibration rig = assertIsTheRig(Calibration.read(write("pose.yaml", pose), color, depth));
      assertThat(rig.depthSize()).hasValue(DEPTH_SIZE);
    }
    assertRefused(
        write("pose.yaml", transform.replace("_optical", "")), "optical frames", color, depth);
    assertRefused(
        write("pose.yaml", "rotation: [%s]\ntranslation: [%s]".formatted(BY_ROWS, MOVE)),
        "by rows or",
        color,
        depth);
  }

  @Test
  public void aNameThatSaysColourToDepthReversesTheMotion() {
    Path depth = write("depth.yaml", rosCamera(512, 424, DEPTH_K, DEPTH_D));
    Path color = write("color.yaml", rosCamera(1920, 1080, COLOR_K, COLOR_D));
    String back = matrix("R", 3, BY_COLUMNS) + matrix("T", 3, "0.04744, -0.01592, -0.01");
    assertIsTheRig(Calibration.read(depth, color, write("color_to_depth.yaml", back)));
    assertIsTheRig(Calibration.read(depth, color, write("rgb2ir.yaml", back)));
    assertIsTheRig(Calibration.read(depth, color, write("rgb_depth_kinect2.yaml", POSE)));
  }

  @Test
  public void readsOpenCvsStereoFilesAsXml() {
    StringBuilder xml = new StringBuilder("<?xml version=\"1.0\"?>\n<opencv_storage>\n");
    String[] entries = {
      "M1", DEPTH_K, "D1", DEPTH_D, "M2", COLOR_K, "D2", COLOR_D, "R", BY_ROWS, "T", MOVE
    };
    for (int i = 0; i < entries.length; i += 2) {
      xml.append(
          "<%s type_id=\"opencv-matrix\"><rows>1</rows><cols>%s</cols><data>%s</data></%1$s>\n"
              .formatted(entries[i], count(entries[i + 1]), entries[i + 1].replace(",", "")));
    }
    Path file = write("stereo.xml", xml + "</opencv_storage>\n");
    assertIsTheRig(Calibration.reader().colorSize(COLOR_SIZE).read(file));
    assertRefused(file, "at what size the colour camera was calibrated");
  }

  @Test
  public void readsRealSenseJsonHoweverItWasSaved() {
    for (Path file : TextFiles.asPeopleSave(REALSENSE_JSON)) {
      assertThat(assertIsTheRig(Calibration.read(file)).depthUnit()).isEqualTo(0.00025);
    }
    assertIsTheRig(Calibration.read(write("rig.json", "// A D435\n" + REALSENSE_JSON)));
    assertRefused(
        write("rig.json", REALSENSE_JSON.replace("brown_conrady", "kannala_brandt4")), "kannala");
  }

  @Test
  public void readsRealSensesListing() {
    String stream =
        """
         Intrinsic of "%s" / %sx%s / {Z16}
          Width:      \t%2$s
          Height:     \t%3$s
          PPX:        \t%s
          PPY:        \t%s
          Fx:         \t%s
          Fy:         \t%s
          Distortion: \tInverse Brown Conrady
          Coeffs:     \t%s
          FOV (deg):  \t70 x 60

        """;
    String motion =
        "Extrinsic from \"%s\"\t  To \t  \"%s\" :\n Rotation Matrix:\n%s\n\n Translation Vector: %s\n\n";
    String listing =
        (stream.formatted("Depth", 256, 212, 127, 102, 182, 183, DEPTH_D)
                + stream.formatted("Depth", 512, 424, 255, 205, 365, 366, DEPTH_D)
                + stream.formatted("Infrared 2", 512, 424, 250, 200, 360, 360, DEPTH_D)
                + stream.formatted("Color", 1920, 1080, 955, 535, 1060, 1061, COLOR_D)
                + motion.formatted("Color", "Depth", BY_COLUMNS, "1 2 3")
                + motion.formatted("Depth", "Color", BY_ROWS, MOVE))
            .replace(",", " ");
    for (Path file : TextFiles.asPeopleSave(listing)) {
      assertIsTheRig(Calibration.reader().depthSize(DEPTH_SIZE).read(file));
    }
    Path pasted = write("pasted.txt", listing.replace(' ', '\u00a0'));
    assertIsTheRig(Calibration.reader().depthSize(DEPTH_SIZE).read(pasted));
    assertRefused(
        write("all.txt", listing), "several modes; name the size of one: [256x212, 512x424]");
    assertRefused(write("all.txt", listing.replace("PPY", "PPZ")), "'PPY' is missing");
  }

  @Test
  public void scalesAndCropsTheAzureKinectsSensors() {
    String camera =
        """
        {"Intrinsics":{"ModelParameters":[0.5,0.5,0.5,%s,1,2,3,4,5,6,0,0,0.002,0.001],\
        "ModelType":"CALIBRATION_LensDistortionModelBrownConrady"},\
        "Purpose":"CALIBRATION_CameraPurpose%s","SensorWidth":%s,"SensorHeight":%s,\
        "Rt":{"Rotation":[%s],"Translation":[%s]}}""";
    String json =
        "{\"CalibrationInformation\":{\"Cameras\":[%s,%s]}}\0"
            .formatted(
                camera.formatted(0.5, "Depth", 1024, 1024, "1,0,0,0,1,0,0,0,1", "0,0,0"),
                camera.formatted(0.75, "PhotoVideo", 4096, 3072, BY_ROWS, MOVE));
    Path file = write("blob.json", json);
    Calibration rig =
        Calibration.reader().azureKinect(DepthMode.NFOV_UNBINNED, ColorResolution.R720P).read(file);
    double[] distortion = {1, 2, 0.001, 0.002, 3, 4, 5, 6};
    assertThat(rig.depthLens()).isEqualTo(Lens.of(512, 512, 319.5, 331.5, distortion));
    assertThat(rig.colorLens()).isEqualTo(Lens.of(640, 720, 639.5, 359.5, distortion));
    assertIsTheMotion(rig);
    assertRefused(file, "[320x288, 640x576, 512x512, 1024x1024]");
  }

  @Test
  public void asksBetweenCandidatesAndTakesTheAnswer() {
    writeIaiFolder();
    Path other = write("depth_old.yaml", rosCamera(512, 424, DEPTH_K, "0, 0, 0, 0"));
    assertThatThrownBy(() -> Calibration.read(folder.path()))
        .hasMessageContaining("depth camera: calib_ir.yaml, depth_old.yaml. Which one?");
    assertIsTheRig(Calibration.read(folder.path(), folder.resolve("calib_ir.yaml")));
    assertThat(Calibration.read(folder.path(), other).depthLens().isDistorted()).isFalse();
  }

  @Test
  public void asksWhichCameraAnUnnamedFileIs() {
    Path left = write("left.yaml", rosCamera(512, 424, DEPTH_K, DEPTH_D));
    Path right = write("right.yaml", rosCamera(1920, 1080, COLOR_K, COLOR_D));
    Path pose = write("pose.yaml", POSE);
    assertRefused(left, "the depth or the colour camera?", right, pose);
    assertIsTheRig(Calibration.reader().depthCamera(left).colorCamera(right).read(pose));
    assertIsTheRig(Calibration.reader().depthCamera(left).colorCamera(right).read(folder.path()));
  }

  @Test
  public void faultsNameTheFileAndTheCause() {
    assertFault("calib_ir.yaml", "cameraMatrix", "matrix", "'cameraMatrix' is missing");
    assertFault("calib_ir.yaml", "distortionC", "c", "'distortionCoefficients' is missing");
    assertFault("calib_ir.yaml", "365, 0,", "0, 0,", "focal lengths must be positive");
    assertFault("calib_ir.yaml", "365, 0,", "365, 2,", "a camera matrix is fx, 0, cx");
    assertFault("calib_ir.yaml", "365", ".nan", "expected a finite number");
    assertFault("calib_ir.yaml", "---", "---\ndistortion_model: equidistant", "not equidistant");
    assertFault("calib_pose.yaml", "translation", "t", "'translation' is missing");
    assertFault("calib_pose.yaml", "rotation", "r", "'rotation' is missing");
    assertFault("calib_pose.yaml", "0.28, 0.96", "0.28, 0.69", "no rotation");
    assertFault("calib_pose.yaml", "0, 0, 1", "0, 0, -1", "reflection");
    assertFault("calib_pose.yaml", MOVE, "-50, 2, 10", "millimetres");
    assertFault("calib_pose.yaml", "]", "", "malformed YAML");
    writeIaiFolder();
    Path misspelt = write("calib_depth.yaml", "depthshift: 3");
    TextFiles.assertRefused(misspelt, file -> Calibration.read(folder.path()), "'depthShift'");
  }

  @Test
  public void missingPartsAreNamed() {
    assertRefused(folder.path(), "the depth camera's intrinsics are missing");
    assertRefused(folder.resolve("absent.yaml"), "no such file");
    write("depth.yaml", rosCamera(512, 424, DEPTH_K, DEPTH_D));
    write("color.yaml", rosCamera(1920, 1080, COLOR_K, COLOR_D));
    assertRefused(folder.path(), "the extrinsics between the cameras are missing");
    write("pose.yaml", POSE.replace("]", ""));
    assertRefused(folder.path(), "pose.yaml: line");
  }

  @Test
  public void aFrameOfAnotherSizeNamesTheFile() {
    writeIaiFolder();
    try (DepthRegistration registration =
        DepthRegistration.create(TestDevices.best(), Calibration.read(folder.path()))) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> registration.register(Rigs.wall(COLOR_SIZE, 1000)))
          .withMessageContaining(
              "the depth frame is 1920x1080, but " + folder.resolve("calib_ir.yaml"));
    }
    TextFiles.assertRefused(
        write("calib_ir.yaml", rosCamera(512, 424, DEPTH_K, DEPTH_D)),
        file -> Calibration.reader().depthSize(new FrameSize(640, 480)).read(folder.path()),
        "the frames are 640x480, but this depth camera is for 512x424");
  }

  @Test
  public void aKinect2FolderTakesOtherFramesOnlyIfItsPrincipalPointSuitsThem() {
    FrameSize vga = new FrameSize(640, 480);
    writeIaiFolder();
    assertThat(Calibration.read(folder.path()).depthCamera().conflictWith(vga).orElseThrow())
        .startsWith("is for 512x424");
    write(
        "calib_ir.yaml",
        matrix("cameraMatrix", 3, "580, 0, 314, 0, 580, 252, 0, 0, 1")
            + matrix("distortionCoefficients", 1, DEPTH_D));
    assertThat(Calibration.read(folder.path()).depthCamera().conflictWith(vga)).isEmpty();
  }

  private void writeIaiFolder() {
    String start = "%YAML:1.0\n---\n";
    String camera = start + matrix("rotation", 3, "1, 0, 0, 0, 1, 0, 0, 0, 1");
    write(
        "calib_ir.yaml",
        camera + matrix("cameraMatrix", 3, DEPTH_K) + matrix("distortionCoefficients", 1, DEPTH_D));
    write(
        "calib_color.yaml",
        camera + matrix("cameraMatrix", 3, COLOR_K) + matrix("distortionCoefficients", 1, COLOR_D));
    write("calib_pose.yaml", start + POSE);
  }

  private void assertFault(String name, String good, String bad, String cause) {
    writeIaiFolder();
    try {
      Path file = write(name, Files.readString(folder.resolve(name)).replace(good, bad));
      TextFiles.assertRefused(file, unused -> Calibration.read(folder.path()), cause);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void assertRefused(Path file, String cause, Path... others) {
    Path[] all = new Path[others.length + 1];
    all[0] = file;
    System.arraycopy(others, 0, all, 1, others.length);
    TextFiles.assertRefused(file, unused -> Calibration.read(all), cause);
  }

  private static Calibration assertIsTheRig(Calibration rig) {
    assertThat(rig.depthLens()).isEqualTo(DEPTH);
    assertThat(rig.colorLens()).isEqualTo(COLOR);
    assertThat(rig.colorSize()).isEqualTo(COLOR_SIZE);
    assertIsTheMotion(rig);
    return rig;
  }

  private static void assertIsTheMotion(Calibration rig) {
    assertThat(rig.depthToColor().apply(1, 2, 3))
        .containsExactly(new double[] {0.35, 2.202, 3.01}, within(1e-12));
  }

  private static String rosCamera(int width, int height, String cameraMatrix, String distortion) {
    return "image_width: %s\nimage_height: %s\n".formatted(width, height)
        + (matrix("camera_matrix", 3, cameraMatrix)
                + matrix("distortion_coefficients", 1, distortion))
            .replace(" !!opencv-matrix", "");
  }

  private static String matrix(String key, int rows, String data) {
    return "%s: !!opencv-matrix\n  rows: %s\n  cols: %s\n  data: [%s]\n"
        .formatted(key, rows, count(data) / rows, data);
  }

  private static int count(String numbers) {
    return numbers.split(",", -1).length;
  }

  private Path write(String name, String text) {
    try {
      return Files.writeString(folder.resolve(name), text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
