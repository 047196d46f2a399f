package org.oclvision.depth;

import java.nio.file.Path;
import java.util.List;
import org.oclvision.testing.Fuzzer;
import org.oclvision.testing.TextFiles;
import org.testng.annotations.Test;

public class CalibrationFuzzTest {
  private static final String IDENTITY = "1, 0, 0, 0, 1, 0, 0, 0, 1";
  private static final String K = "500, 0, 320, 0, 500, 288, 0, 0, 1";

  private static final String KINECT_2 =
      """
      %%YAML:1.0
      ir: &camera
        cameraMatrix: !!opencv-matrix {rows: 3, cols: 3, dt: d, data: [%s]}
        distortionCoefficients: [[0.1], [0], [0], [0], [0]]
        image_size: [640, 576]
      color: {K: [%1$s], D: [0, 0, 0, 0], image_width: 1280, image_height: 720}
      color_to_depth: {R: [%s], T: [0.05, 0, 0]}
      depthShift: -12.5
      """
          .formatted(K, IDENTITY);

  private static final String ROS =
      """
      a: {header: {frame_id: depth}, K: [%s], D: [], distortion_model: plumb_bob}
      b: {camera_name: rgb, width: 1280, height: 720, k: [%1$s], d: [0, 0, 0, 0, 0]}
      c:
        header: {frame_id: rgb_optical}
        child_frame_id: depth_optical
        transform: {translation: {x: 0.05, y: 0, z: 0}, rotation: {x: 0, y: 0, z: 0, w: 1}}
      """
          .formatted(K);

  private static final String STEREO =
      """
      <opencv_storage><M1>%s</M1><D1>0 0 0 0</D1><M2>900 0 640 0 900 360 0 0 1</M2><D2>0 0 0 0</D2>
      <R>%s</R><T>0.05 0 0</T></opencv_storage>
      """
          .formatted(K, IDENTITY)
          .replace(",", "");

  private static final String REALSENSE =
      """
      {"depth": {"width": 640, "height": 576, %s}, "color": {"width": 1280, "height": 720, %1$s},
       "depth_to_color": {"rotation": [%s], "translation": [0.05, 0, 0]}, "depth_scale": 1000}
      """
          .formatted(
              "\"ppx\": 320, \"ppy\": 288, \"fx\": 9, \"fy\": 9, \"model\": 2, \"coeffs\": [0,0,0,0,0]",
              IDENTITY);

  private static final String LISTING =
      """
      Intrinsic of "Depth" Width: 640 Height: 576 %s
      Intrinsic of "Color" Width: 1280 Height: 720 %1$s
      Extrinsic from "Depth" To "Color" Rotation Matrix: %s Translation Vector: 0.05 0 0
      """
          .formatted(
              "PPX: 320 PPY: 288 Fx: 9 Fy: 9 Coeffs: 0 0 0 0 0 Distortion: None",
              IDENTITY.replace(",", ""));

  private static final String AZURE_CAMERA =
      """
      {"Intrinsics": {"ModelParameters": [0.5,0.5,0.5,0.5,1,2,3,4,5,6,0,0,0.002,0.001],
       "ModelType": "BrownConrady"}, "Purpose": "CALIBRATION_CameraPurpose%s",
       "SensorWidth": 1024, "SensorHeight": 768, "Rt": {"Rotation": [%s], "Translation": [0,0,0]}}
      """;

  private static final String AZURE =
      "{\"CalibrationInformation\": {\"Cameras\": [%s, %s]}}\0"
          .formatted(
              AZURE_CAMERA.formatted("Depth", IDENTITY),
              AZURE_CAMERA.formatted("PhotoVideo", IDENTITY));

  public static void fuzzerTestOneInput(byte[] data) {
    Path file = Fuzzer.write("rig", data);
    Fuzzer.readsOrRefuses(() -> read(file));
    Fuzzer.readsOrRefuses(() -> Calibration.reader().depthCamera(file).read(file));
  }

  private static void read(Path file) {
    Calibration.reader()
        .depthSize(new FrameSize(640, 576))
        .colorSize(new FrameSize(1280, 720))
        .read(file);
  }

  @Test(groups = {"slow", "fuzz"})
  public void onlyOurExceptionsComeOut() throws Exception {
    List<String> seeds = List.of(KINECT_2, ROS, STEREO, REALSENSE, LISTING, AZURE);
    seeds.forEach(seed -> read(TextFiles.write(seed)));
    Fuzzer.run(CalibrationFuzzTest.class, Fuzzer.utf8(seeds), 4_000);
  }
}
