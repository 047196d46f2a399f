package org.oclvision.hog;

import static org.assertj.core.api.Assertions.assertThat;

import org.oclvision.Accelerator;
import org.oclvision.AcceleratorOptions;
import org.oclvision.HostImage;
import org.oclvision.PixelFormat;
import org.oclvision.Schedule;
import org.oclvision.testing.TestDevices;
import org.testng.annotations.Test;

/** All the device memory that an accelerator holds after a default search in colour. */
public class HogMemoryTest {
  @Test(groups = "slow", dataProviderClass = TestDevices.class, dataProvider = "schedules")
  public void memoryGrowsNoFasterThanPixelsUpTo8K(Schedule schedule) {
    long fullHd = bytesHeld(schedule, 1920, 1080);
    assertThat(fullHd).isBetween(1920 * 1080 * 4L, 400_000_000L);
    // A tenth to spare, since a larger image also has more levels.
    assertThat(bytesHeld(schedule, 3840, 2160)).isBetween(fullHd, 44 * fullHd / 10);
    assertThat(bytesHeld(schedule, 7680, 4320)).isBetween(fullHd, 16 * fullHd);
  }

  @Test
  public void memoryDoesNotGrowWithThePyramidsLevels() {
    assertThat(bytesHeld(Schedule.CPU, 640, 480))
        .isBetween(640 * 480 * 4L, 44 * bytesHeld(Schedule.CPU, 320, 240) / 10);
  }

  private static long bytesHeld(Schedule schedule, int width, int height) {
    try (Accelerator device =
            Accelerator.open(AcceleratorOptions.builder().schedule(schedule).build());
        HogDetector detector = HogDetector.create(device, HogModel.people())) {
      assertThat(detector.detect(HostImage.allocate(width, height, PixelFormat.BGR8))).isEmpty();
      return device.usage().deviceBytes();
    }
  }
}
