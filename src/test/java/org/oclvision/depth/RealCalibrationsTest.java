package org.oclvision.depth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.oclvision.HostImage;
import org.oclvision.depth.AzureKinect.ColorResolution;
import org.oclvision.depth.AzureKinect.DepthMode;
import org.oclvision.testing.SharedData;
import org.oclvision.testing.TestDevices;
import org.testng.annotations.Test;

/** Calibrations as their tools wrote them. */
public class RealCalibrationsTest {
  @Test
  public void readsIaiKinect2Folders() {
    Calibration a = Calibration.read(SharedData.path("depth/calib/kinect2_504476242542"));
    assertThat(a.depthLens().fx()).isEqualTo(378.41655563165887);
    assertThat(a.depthLens().foldRadius()).isBetween(0.9, 0.93);
    assertThat(a.depthShift()).isCloseTo(0.0254950, within(1e-7));
    assertThat(Calibration.read(SharedData.path("depth/calib/kinect2_196605135147")).depthShift())
        .isCloseTo(-0.0133542, within(1e-7));
    assertThat(Calibration.read(SharedData.path("depth/calib/kinect2_299150235147")).depthShift())
        .isZero();
  }

  @Test
  public void asksWhichOfTheRosFiles() {
    Path folder = SharedData.path("depth/calib/ros_kinect1");
    assertThatThrownBy(() -> Calibration.read(folder))
        .hasMessageContaining("calibration_depth.yaml, calibration_depth_burrus.yaml");
    Calibration burrus =
        Calibration.read(
            folder.resolve("calibration_depth_burrus.yaml"),
            folder.resolve("calibration_rgb_burrus.yaml"),
            folder.resolve("kinect_params.yaml"));
    assertThat(burrus.colorLens().fx()).isEqualTo(529.21508098293293);
    assertThat(burrus.depthToColor().rotation()[1]).isEqualTo(-0.002907);
  }

  @Test
  public void takesAzureCamerasFromYamlAndTheMotionFromJson() {
    Path folder = SharedData.path("depth/calib/azure_kinect");
    assertThatThrownBy(() -> Calibration.read(folder))
        .hasMessageContaining("TestCalibration.json, calib_ir.yml");
    Calibration rig =
        Calibration.read(folder, folder.resolve("calib_ir.yml"), folder.resolve("calib_color.yml"));
    assertThat(rig.colorSize()).isEqualTo(new FrameSize(4096, 3072));
    assertThat(rig.depthLens().distortion()[7]).isEqualTo(0.063248715614073373);
    assertThat(rig.depthToColor().translation()[0]).isEqualTo(-0.0319669172167778);
  }

  @Test
  public void theAzureKinectsWideModesFillTheColourFrame() {
    Path json = SharedData.path("depth/calib/azure_kinect/TestCalibration.json");
    for (DepthMode mode : List.of(DepthMode.WFOV_2X2BINNED, DepthMode.WFOV_UNBINNED)) {
      Calibration rig = Calibration.reader().azureKinect(mode, ColorResolution.R720P).read(json);
      HostImage registered =
          Rigs.register(TestDevices.best().schedule(), rig, Rigs.wall(mode.size(), 1000));
      assertThat(Arrays.stream(Rigs.values(registered)).min().orElseThrow()).isBetween(900, 1000);
    }
  }
}
