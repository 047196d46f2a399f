package org.oclvision.net;

import java.util.stream.IntStream;
import org.oclvision.Accelerator;
import org.oclvision.Schedule;
import org.oclvision.testing.TestDevices;
import org.testng.Reporter;
import org.testng.annotations.DataProvider;
import org.testng.annotations.Test;

/** Seeded graphs over all layers agree with OpenCV, in both precisions. */
public class RandomGraphsTest {
  private static final int QUICK = 8;
  private static final int ALL = Integer.getInteger("oclvision.graphs", 60);

  @DataProvider
  public Object[] quick() {
    return IntStream.range(0, QUICK).boxed().toArray();
  }

  @DataProvider
  public Object[] all() {
    return IntStream.range(0, ALL).boxed().toArray();
  }

  @Test(dataProvider = "quick")
  public void aFewAgree(int seed) {
    compare(TestDevices.best(), new RandomCaffeGraph(seed));
    compare(TestDevices.best(), new RandomOnnxGraph(seed));
  }

  @Test(dataProvider = "all", groups = "slow")
  public void caffeGraphsAgreeOnEverySchedule(int seed) {
    for (Object schedule : TestDevices.schedules()) {
      compare(TestDevices.with((Schedule) schedule), new RandomCaffeGraph(seed));
    }
  }

  @Test(dataProvider = "all", groups = "slow")
  public void onnxGraphsAgreeOnEverySchedule(int seed) {
    for (Object schedule : TestDevices.schedules()) {
      compare(TestDevices.with((Schedule) schedule), new RandomOnnxGraph(seed));
    }
  }

  private static void compare(Accelerator accelerator, RandomGraph graph) {
    try {
      ModelFile model = graph.grow();
      double[] distances =
          model.assertAgrees(
              accelerator, Tensor.noise(graph.seed, graph.inputShape()), graph.outputs());
      Reporter.log("distances " + distances[0] + " " + distances[1], 2, true);
    } catch (AssertionError | RuntimeException e) {
      throw new AssertionError(e + "\nin " + graph, e);
    }
  }
}
