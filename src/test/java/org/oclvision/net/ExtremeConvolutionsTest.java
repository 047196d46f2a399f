package org.oclvision.net;

import java.util.List;
import org.oclvision.Schedule;
import org.oclvision.net.seeded.NetText;
import org.oclvision.testing.TestDevices;
import org.testng.annotations.Test;

/** Convolutions at the ends of their ranges, against OpenCV. */
@Test(groups = "slow")
public class ExtremeConvolutionsTest {
  @Test(dataProvider = "schedules", dataProviderClass = TestDevices.class)
  public void stridesAndDilationsMayExceedTheImage(Schedule schedule) {
    NetText net = new NetText();
    String image = net.input("image", List.of(3, 33, 5, 70));
    List<String> layers =
        List.of(
            net.convolve("huge stride", image, 33, 3, 1 << 24, 1, 1),
            net.convolve("huge dilation", image, 33, 3, 1, 100_000, 1),
            net.convolve("coprime", image, 33, 3, 31, 37, 1),
            net.convolve("depthwise", image, 33, 3, 50, 1000, 33),
            net.layer(
                "mostly padding",
                "Convolution",
                "convolution_param { num_output: 33 kernel_size: 3 pad: 20 }",
                List.of(image)));
    assertAgrees(net, schedule, Tensor.noise(3, 33, 5, 70), layers);
  }

  @Test(dataProvider = "schedules", dataProviderClass = TestDevices.class)
  public void groupsMayBeThousandsAndDifferAmongSiblings(Schedule schedule) {
    NetText net = new NetText();
    String image = net.input("image", List.of(2, 6006, 2, 3));
    List<String> layers =
        List.of(
            net.convolve("pairs", image, 6006, 1, 1, 1, 3003),
            net.convolve("more pairs", image, 6006, 1, 1, 1, 3003),
            net.convolve("triples", image, 6006, 1, 1, 1, 2002),
            net.convolve("halved", image, 3003, 1, 1, 1, 3003),
            net.convolve("tripled", image, 18_018, 1, 1, 1, 6006));
    assertAgrees(net, schedule, Tensor.noise(2, 6006, 2, 3), layers);
  }

  @Test(dataProvider = "schedules", dataProviderClass = TestDevices.class)
  public void groupsMayOutnumberWhatOneLaunchTakes(Schedule schedule) {
    NetText net = new NetText();
    int channels = 8 * 66_000;
    String image = net.input("image", List.of(1, channels, 1, 1));
    String layer = net.convolve("groups", image, channels, 1, 1, 1, 66_000);
    assertAgrees(net, schedule, Tensor.noise(1, channels, 1, 1), List.of(layer));
  }

  @Test(dataProvider = "schedules", dataProviderClass = TestDevices.class)
  public void innerProductsMayBeLongOrWide(Schedule schedule) {
    NetText net = new NetText();
    String image = net.input("image", List.of(3, 3, 301, 299));
    String narrow =
        net.layer("long", "InnerProduct", "inner_product_param { num_output: 3 }", List.of(image));
    String wide =
        net.layer(
            "wide", "InnerProduct", "inner_product_param { num_output: 100003 }", List.of(narrow));
    assertAgrees(net, schedule, Tensor.noise(3, 3, 301, 299), List.of(wide));
  }

  private static void assertAgrees(
      NetText net, Schedule schedule, Tensor input, List<String> layers) {
    ModelFile.seeded(net).assertAgrees(TestDevices.with(schedule), input, layers);
  }
}
