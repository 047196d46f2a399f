package org.oclvision;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.oclvision.PixelFormat.GRAY8;

import org.bytedeco.opencl._cl_mem;
import org.bytedeco.opencl.global.OpenCL;
import org.oclvision.testing.TestImages;
import org.testng.annotations.Test;

public class SpareMemoryTest {
  private static final HostImage NOISE = TestImages.noise(64, 64, GRAY8, 1);

  @Test
  public void closedMemoryServesTheNextImageAndStaysClosedToTheOld() {
    try (Accelerator gpu = Accelerator.open()) {
      DeviceImage old = gpu.upload(NOISE);
      DeviceImage region = old.region(0, 0, 8, 8);
      old.close();
      long allocations = gpu.usage().allocations();
      try (DeviceImage next = gpu.upload(NOISE)) {
        assertThat(gpu.usage().allocations()).isEqualTo(allocations);
        old.close();
        assertThatIllegalStateException().isThrownBy(region::download);
        gpu.upload(TestImages.noise(64, 64, GRAY8, 2)).close();
        assertThat(next.download().toByteArray()).isEqualTo(NOISE.toByteArray());
      }
    }
  }

  @Test
  public void workInFlightStillReadsWhatWasClosed() {
    try (Accelerator gpu = Accelerator.open();
        DeviceImage copy = gpu.allocate(1024, 1024, GRAY8)) {
      HostImage first = TestImages.noise(1024, 1024, GRAY8, 1);
      HostImage second = TestImages.noise(1024, 1024, GRAY8, 2);
      try (DeviceImage source = gpu.upload(first)) {
        for (int i = 0; i < 50; i++) {
          source.copyTo(copy);
        }
      }
      gpu.upload(second).close();
      assertThat(copy.download().buffer().mismatch(first.buffer())).isEqualTo(-1);
    }
  }

  @Test
  public void memoryThatForeignCodeHoldsIsNotKept() {
    try (Accelerator gpu = Accelerator.open()) {
      long before = gpu.usage().deviceBytes();
      DeviceImage image = gpu.allocate(64, 64, GRAY8);
      _cl_mem handle = OpenClInterop.retainMemory(image);
      image.close();
      assertThat(gpu.usage().deviceBytes()).isEqualTo(before);
      OpenCL.clReleaseMemObject(handle);
    }
  }

  @Test
  public void nothingFromBeforeAFailedCallIsKept() {
    try (Accelerator gpu = Accelerator.open()) {
      long before = gpu.usage().deviceBytes();
      DeviceImage open = gpu.allocate(64, 64, GRAY8);
      DeviceImage closed = gpu.allocate(64, 64, GRAY8);
      closed.close();
      assertThatIllegalStateException().isThrownBy(() -> open.copyTo(closed));
      open.close();
      assertThat(gpu.usage().deviceBytes()).isEqualTo(before);
    }
  }

  @Test
  public void whatIsKeptIsBounded() {
    try (Accelerator gpu = Accelerator.open()) {
      long before = gpu.usage().deviceBytes();
      gpu.allocate(8193, 16384, GRAY8).close();
      assertThat(gpu.usage().deviceBytes()).isEqualTo(before);
      for (int rows = 5000; rows < 5010; rows++) {
        gpu.allocate(8192, rows, GRAY8).close();
      }
      assertThat(gpu.usage().deviceBytes() - before).isEqualTo(3L * 8192 * 5008);
      for (int width = 1; width <= 64; width++) {
        gpu.allocate(width, 1, GRAY8).close();
      }
      assertThat(gpu.usage().deviceBytes() - before).isEqualTo(32 * 64);
    }
  }
}
