package org.oclvision.net;

import java.util.List;
import org.oclvision.Schedule;
import org.oclvision.net.seeded.PoseNet;
import org.oclvision.testing.TestDevices;
import org.testng.annotations.DataProvider;
import org.testng.annotations.Test;

/** The networks that the benchmark generates, against OpenCV. */
public class PoseNetsTest {
  @Test(dataProvider = "schedules", dataProviderClass = TestDevices.class)
  public void lightweightAgrees(Schedule schedule) {
    ModelFile.seeded(PoseNet.LIGHTWEIGHT.prototxt())
        .assertAgrees(
            TestDevices.with(schedule), Tensor.noise(2, 3, 41, 75), List.of(PoseNet.OUTPUT));
  }

  @DataProvider
  public Object[] large() {
    return new Object[] {PoseNet.BODY_25, PoseNet.COCO};
  }

  @Test(dataProvider = "large", groups = "slow")
  public void openPoseShapesAgree(PoseNet net) {
    ModelFile.seeded(net.prototxt())
        .assertAgrees(TestDevices.best(), Tensor.noise(1, 3, 59, 90), List.of(PoseNet.OUTPUT));
  }
}
