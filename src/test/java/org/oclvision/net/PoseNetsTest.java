package org.oclvision.net;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.oclvision.Accelerator;
import org.oclvision.Schedule;
import org.oclvision.net.seeded.PoseNet;
import org.oclvision.tensor.Precision;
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

  /** Times come from the device's events, so a layer that ran on the host would have none. */
  @Test(groups = "slow")
  public void everyLayerOfCocoHasATimeOnTheDevice() {
    String prototxt = PoseNet.COCO.prototxt();
    Accelerator device = TestDevices.best();
    // A GPU pools within the convolutions.
    boolean poolsApart = device.schedule() == Schedule.CPU;
    String types = poolsApart ? "Convolution|Pooling" : "Convolution";
    List<String> layers =
        Pattern.compile("name: \"(\\w+)\" type: \"(" + types + ")\"")
            .matcher(prototxt)
            .results()
            .map(layer -> layer.group(1))
            .toList();
    try (Network network =
            Network.create(device, ModelFile.seeded(prototxt).read(), Precision.FLOAT32);
        Blob input = Tensor.noise(1, 3, 32, 48).upload(device)) {
      Map<String, Duration> stages = device.time(() -> network.forward(input).close()).stages();
      assertThat(layers).hasSize(poolsApart ? 92 + 3 : 92);
      assertThat(stages.keySet().stream().flatMap(Pattern.compile(" \\+ ")::splitAsStream))
          .containsOnlyOnceElementsOf(layers);
      assertThat(stages).containsKey("maps6_5 + fields6_5");
      assertThat(stages.values()).allMatch(time -> time.compareTo(Duration.ZERO) > 0);
    }
  }
}
