package org.oclvision;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.oclvision.testing.TestDevices;
import org.oclvision.testing.TestImages;
import org.testng.annotations.Test;

public class TransferTest {
  @Test(dataProvider = "schedules", dataProviderClass = TestDevices.class)
  public void everyFormatSurvivesHeapDirectAndPinnedMemory(Schedule schedule) {
    Accelerator gpu = TestDevices.with(schedule);
    for (SampleType type : SampleType.values()) {
      for (int channels = 1; channels <= 4; channels++) {
        PixelFormat format = PixelFormat.of(channels, type);
        HostImage original = TestImages.noise(701, 403, format, channels);
        ByteBuffer direct = ByteBuffer.allocateDirect(12000 * 403).order(ByteOrder.nativeOrder());
        HostImage strided = HostImage.of(direct, 701, 403, format, 12000);
        try (DeviceImage first = gpu.upload(original);
            PinnedImage pinned = gpu.allocatePinned(710, 410, format);
            DeviceImage canvas = gpu.allocate(720, 420, format)) {
          first.copyTo(strided);
          strided.copyTo(canvas.region(3, 5, 701, 403));
          canvas.region(3, 5, 701, 403).copyTo(pinned.region(9, 7, 701, 403));
          pinned.region(9, 7, 701, 403).copyTo(canvas.region(19, 17, 701, 403));
          canvas.region(19, 17, 701, 403).copyTo(canvas.region(1, 1, 701, 403));
          assertThat(canvas.region(1, 1, 701, 403).download().toByteArray())
              .isEqualTo(original.toByteArray());
        }
      }
    }
  }
}
