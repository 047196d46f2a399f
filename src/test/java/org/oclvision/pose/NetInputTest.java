package org.oclvision.pose;

import static org.assertj.core.api.Assertions.assertThat;
import static org.oclvision.testing.TestImages.noise;

import java.util.List;
import org.oclvision.Accelerator;
import org.oclvision.ChannelOrder;
import org.oclvision.HostImage;
import org.oclvision.PixelFormat;
import org.oclvision.SampleType;
import org.oclvision.Schedule;
import org.oclvision.internal.Internals;
import org.oclvision.internal.Session;
import org.oclvision.testing.TestDevices;
import org.oclvision.warp.Interpolation;
import org.oclvision.warp.Warp;
import org.oclvision.warp.Warper;
import org.testng.annotations.Test;

public class NetInputTest {
  @Test(dataProvider = "schedules", dataProviderClass = TestDevices.class)
  public void shrinksLinearlyAndEnlargesCubically(Schedule schedule) {
    Accelerator accelerator = TestDevices.with(schedule);
    assertIsAWarp(
        accelerator, noise(700, 301, PixelFormat.BGR8, 1).region(3, 2, 640, 218), 304, 176);
    assertIsAWarp(accelerator, noise(37, 61, PixelFormat.BGR8, 2), 304, 176);
  }

  @Test
  public void givesBlueGreenAndRedWhateverTheImageHas() {
    for (ChannelOrder order : List.of(ChannelOrder.GRAY, ChannelOrder.ARGB)) {
      HostImage image = noise(90, 70, new PixelFormat(order, SampleType.UINT8), 1);
      assertIsAWarp(TestDevices.best(), image, 48, 32);
    }
  }

  /** The warps' own tests hold them to a float64 evaluation. */
  static void assertIsAWarp(Accelerator accelerator, HostImage image, int width, int height) {
    double zoom =
        Math.min((width - 1.0) / (image.width() - 1), (height - 1.0) / (image.height() - 1));
    Warp warp =
        Warp.matrix(zoom, 0, 0, 0, zoom, 0)
            .size(width, height)
            .interpolation(zoom > 1 ? Interpolation.CUBIC : Interpolation.LINEAR);
    HostImage expected;
    try (Warper warper = Warper.create(accelerator)) {
      expected = warper.apply(warp, image);
    }
    float[] planes = prepare(accelerator, image, new Framing.Input(width, height), zoom);
    ChannelOrder order = image.format().order();
    int[] channels = {order.blue(), order.green(), order.red()};
    double total = 0;
    double worst = 0;
    for (int i = 0; i < planes.length; i++) {
      float level = expected.sample(i % width, i / width % height, channels[i / width / height]);
      double error = Math.abs(256 * (planes[i] + 0.5) - level);
      total += error;
      worst = Math.max(worst, error);
    }
    assertThat(worst).isLessThanOrEqualTo(1);
    assertThat(total / planes.length).isLessThan(0.02);
    assertThat(planes[planes.length - 1]).as("the padding").isEqualTo(-0.5f);
  }

  static float[] prepare(
      Accelerator accelerator, HostImage image, Framing.Input size, double zoom) {
    Session session = Internals.session(accelerator);
    HostImage planes = HostImage.allocate(size.width(), 3 * size.height(), PixelFormat.GRAY_FLOAT);
    try (NetInput input = new NetInput(session, "test")) {
      ChannelOrder order = image.format().order();
      session.run(
          "preparing",
          call -> input.prepare(call, call.read(image), order, zoom, call.write(planes)));
    }
    return planes.toFloatArray();
  }
}
