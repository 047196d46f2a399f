package org.oclvision;

import static org.assertj.core.api.Assertions.assertThat;
import static org.oclvision.testing.TestArrays.direct;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import org.oclvision.testing.Concurrently;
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
        HostImage strided = HostImage.of(direct(12000 * 403), 701, 403, format, 12000);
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

  @Test(dataProvider = "schedules", dataProviderClass = TestDevices.class)
  public void aDownloadTouchesOnlyItsOwnPixels(Schedule schedule) {
    Accelerator gpu = TestDevices.with(schedule);
    HostImage patch = TestImages.noise(5, 4, PixelFormat.GRAY_FLOAT, 1);
    HostImage expected = TestImages.noise(9, 8, PixelFormat.GRAY_FLOAT, 2);
    ByteBuffer unaligned = direct(400).position(1);
    try (DeviceImage source = gpu.upload(patch);
        PinnedImage pinned = gpu.allocatePinned(9, 8, PixelFormat.GRAY_FLOAT)) {
      List<HostImage> canvases =
          List.of(
              pinned,
              HostImage.of(new float[72], 9, 8, PixelFormat.GRAY_FLOAT),
              HostImage.of(unaligned, 9, 8, PixelFormat.GRAY_FLOAT));
      canvases.forEach(expected::copyTo);
      patch.copyTo(expected.region(4, 4, 5, 4));
      for (HostImage canvas : canvases) {
        source.copyTo(canvas.region(4, 4, 5, 4));
        assertThat(canvas.toFloatArray()).isEqualTo(expected.toFloatArray());
      }
    }
  }

  @Test(dataProvider = "schedules", dataProviderClass = TestDevices.class)
  public void threadsShareOneAcceleratorAndOneSource(Schedule schedule) {
    Accelerator gpu = TestDevices.with(schedule);
    HostImage common = TestImages.noise(64, 16, PixelFormat.BGR8, 0);
    try (DeviceImage shared = gpu.upload(common)) {
      Concurrently.run(
          8,
          thread -> {
            for (int frame = 0; frame < 6; frame++) {
              HostImage own = TestImages.noise(500 + thread, 400, PixelFormat.BGR8, frame);
              try (DeviceImage first = gpu.upload(own);
                  DeviceImage second = gpu.allocate(own.width(), 400, PixelFormat.BGR8)) {
                shared.copyTo(first.region(thread, frame, 64, 16));
                first.copyTo(second);
                common.copyTo(own.region(thread, frame, 64, 16));
                assertThat(second.download().buffer()).isEqualTo(own.buffer());
              }
            }
          });
    }
  }

  @Test(dataProvider = "schedules", dataProviderClass = TestDevices.class)
  public void anUploadWaitsForEarlierReadsOfItsDestination(Schedule schedule) {
    Accelerator gpu = TestDevices.with(schedule);
    HostImage before = TestImages.noise(1024, 1024, PixelFormat.GRAY8, 1);
    HostImage after = TestImages.noise(1024, 1024, PixelFormat.GRAY8, 2);
    try (DeviceImage frame = gpu.upload(before);
        DeviceImage kept = gpu.allocate(1024, 1024, PixelFormat.GRAY8)) {
      for (int copy = 0; copy < 50; copy++) {
        frame.copyTo(kept);
      }
      gpu.time(() -> after.copyTo(frame));
      assertThat(kept.download().buffer()).isEqualTo(before.buffer());
      assertThat(frame.download().buffer()).isEqualTo(after.buffer());
    }
  }

  @Test(dataProvider = "schedules", dataProviderClass = TestDevices.class)
  public void timingsNameTheStagesInOrderAndNest(Schedule schedule) {
    Accelerator gpu = TestDevices.with(schedule);
    HostImage host = TestImages.noise(640, 480, PixelFormat.BGR8, 1);
    try (DeviceImage first = gpu.upload(host);
        DeviceImage second = gpu.upload(host)) {
      StageTimings all =
          gpu.time(
              () -> {
                host.copyTo(first);
                assertThat(gpu.time(() -> first.copyTo(second)).stages()).containsOnlyKeys("copy");
                second.copyTo(host);
              });
      assertThat(all.stages().keySet()).containsExactly("upload", "copy", "download");
      assertThat(all.stages().values()).allMatch(time -> time.compareTo(Duration.ZERO) > 0);
      assertThat(all.total())
          .isEqualTo(all.of("upload").plus(all.of("copy")).plus(all.of("download")));
      assertThat(gpu.time(() -> Concurrently.run(1, other -> host.copyTo(first))).stages())
          .isEmpty();
    }
  }
}
