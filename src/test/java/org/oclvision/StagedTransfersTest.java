package org.oclvision;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import org.testng.annotations.Test;

/** Images in ordinary memory that are larger than the pinned memory that they pass through. */
public class StagedTransfersTest {
  private static final int WIDTH = 1000;

  @Test
  public void everyHeightArrivesWholeThroughFewSlots() {
    // Bands of 2 rows, and six slots of 4.
    AcceleratorOptions options =
        AcceleratorOptions.builder()
            .schedule(Schedule.GPU)
            .tune("transfer.BAND_BYTES", 2 * WIDTH)
            .tune("transfer.CHUNK_BYTES", 3 * WIDTH)
            .tune("transfer.RING_BYTES", 25 * WIDTH)
            .build();
    try (Accelerator gpu = Accelerator.open(options)) {
      for (int height : new int[] {1, 5, 23, 24, 25, 27, 28, 29, 48, 49, 3001}) {
        byte[] bytes = new byte[(WIDTH + 7) * height];
        new Random(height).nextBytes(bytes);
        HostImage image = HostImage.of(bytes, WIDTH, height, PixelFormat.GRAY8, WIDTH + 7);
        try (DeviceImage uploaded = gpu.upload(image);
            PinnedImage direct = gpu.allocatePinned(WIDTH, height, PixelFormat.GRAY8)) {
          uploaded.copyTo(direct);
          assertThat(Arrays.mismatch(direct.toByteArray(), image.toByteArray())).isEqualTo(-1);
          byte[] staged = uploaded.download().toByteArray();
          assertThat(Arrays.mismatch(staged, image.toByteArray())).isEqualTo(-1);
        }
      }
      assertThat(gpu.usage().pinnedBytes()).isLessThan(WIDTH * 3001L / 10);
    }
  }
}
