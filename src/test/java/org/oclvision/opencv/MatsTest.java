package org.oclvision.opencv;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.bytedeco.opencv.global.opencv_core.CV_16SC1;
import static org.bytedeco.opencv.global.opencv_core.CV_8UC;
import static org.bytedeco.opencv.global.opencv_core.CV_8UC1;
import static org.bytedeco.opencv.global.opencv_core.CV_8UC3;

import org.bytedeco.javacpp.PointerScope;
import org.bytedeco.opencv.opencv_core.Mat;
import org.bytedeco.opencv.opencv_core.Rect;
import org.oclvision.ChannelOrder;
import org.oclvision.DeviceImage;
import org.oclvision.HostImage;
import org.oclvision.PixelFormat;
import org.oclvision.SampleType;
import org.oclvision.Schedule;
import org.oclvision.testing.Garbage;
import org.oclvision.testing.TestDevices;
import org.oclvision.testing.TestImages;
import org.testng.annotations.Test;

public class MatsTest {
  @Test(dataProvider = "schedules", dataProviderClass = TestDevices.class)
  public void subMatricesOfEveryTypeTravelBothWays(Schedule schedule) {
    for (SampleType type : SampleType.values()) {
      for (int channels = 1; channels <= 4; channels++) {
        HostImage image = TestImages.noise(31, 17, PixelFormat.of(channels, type), channels);
        try (Mat mat = Mats.copyOf(image);
            Mat from = new Mat(mat, new Rect(20, 10, 11, 7));
            Mat to = new Mat(mat, new Rect(1, 2, 11, 7));
            DeviceImage patch = TestDevices.with(schedule).upload(Mats.view(from))) {
          patch.copyTo(Mats.view(to));
          image.region(20, 10, 11, 7).copyTo(image.region(1, 2, 11, 7));
          byte[] bytes = new byte[image.buffer().remaining()];
          mat.data().get(bytes);
          assertThat(bytes).isEqualTo(image.toByteArray());
        }
      }
    }
  }

  @Test
  public void aViewKeepsTheDataUntilItIsUnreachable() {
    HostImage noise = TestImages.noise(64, 64, PixelFormat.BGR8, 1);
    try (Mat witness = Mats.copyOf(noise)) {
      HostImage[] view = new HostImage[1];
      try (PointerScope scope = new PointerScope()) {
        view[0] = Mats.view(new Mat(witness)).region(0, 0, 64, 64);
      }
      Garbage.collect();
      assertThat(witness.u().refcount()).isEqualTo(2);
      assertThat(view[0].toByteArray()).isEqualTo(noise.toByteArray());
      view[0] = null;
      Garbage.collectUntil(() -> witness.u().refcount() == 1);
    }
  }

  @Test
  public void copiesHaveOpenCvsChannelOrder() {
    for (ChannelOrder order : ChannelOrder.values()) {
      HostImage image = TestImages.noise(3, 2, new PixelFormat(order, SampleType.UINT16), 1);
      try (Mat mat = Mats.copyOf(image)) {
        HostImage copy = Mats.view(mat);
        ChannelOrder stored = copy.format().order();
        assertThat(copy.sample(2, 1, 0)).isEqualTo(image.sample(2, 1, order.blue()));
        assertThat(copy.sample(2, 1, stored.red())).isEqualTo(image.sample(2, 1, order.red()));
        assertThat(stored.alpha() < 0).isEqualTo(order.alpha() < 0);
        if (order.alpha() >= 0) {
          assertThat(copy.sample(2, 1, stored.alpha()))
              .isEqualTo(image.sample(2, 1, order.alpha()));
        }
      }
    }
  }

  @Test
  public void whatIsNoImageIsRefused() {
    refused(new Mat(), "empty");
    refused(new Mat(2, 2, CV_16SC1), "signed 16-bit");
    refused(new Mat(2, 2, CV_8UC(5)), "1 to 4 channels");
    refused(new Mat(3, new int[] {2, 2, 2}, CV_8UC1), "2 dimensions");
    Mat mat = new Mat(2, 2, CV_8UC3);
    assertThat(Mats.view(mat, ChannelOrder.RGB).format()).isEqualTo(PixelFormat.RGB8);
    assertThatIllegalArgumentException().isThrownBy(() -> Mats.view(mat, ChannelOrder.RGBA));
    mat.close();
    assertThatIllegalStateException().isThrownBy(() -> Mats.view(mat));
  }

  private static void refused(Mat mat, String message) {
    try (mat) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> Mats.view(mat))
          .withMessageContaining(message);
    }
  }
}
