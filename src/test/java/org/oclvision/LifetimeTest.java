package org.oclvision;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.oclvision.internal.Internals;
import org.oclvision.internal.Session;
import org.oclvision.testing.Concurrently;
import org.oclvision.testing.Garbage;
import org.oclvision.testing.TestDevices;
import org.oclvision.testing.TestImages;
import org.testng.annotations.Test;

public class LifetimeTest {
  private static final HostImage NOISE = TestImages.noise(256, 128, PixelFormat.BGRA8, 1);
  private static final int NOISE_BYTES = 256 * 128 * 4;

  @Test
  public void usageCountsWhatIsHeld() {
    try (Accelerator gpu = Accelerator.open()) {
      ResourceUsage before = gpu.usage();
      try (DeviceImage image = gpu.allocate(256, 128, PixelFormat.BGRA8);
          PinnedImage pinned = gpu.allocatePinned(256, 64, PixelFormat.BGRA8)) {
        assertThat(gpu.usage())
            .isEqualTo(
                new ResourceUsage(
                    before.liveObjects() + 2,
                    before.deviceBytes() + NOISE_BYTES,
                    before.pinnedBytes() + NOISE_BYTES / 2,
                    before.allocations() + 2));
      }
      assertThat(gpu.usage())
          .isEqualTo(
              new ResourceUsage(
                  before.liveObjects(),
                  before.deviceBytes() + NOISE_BYTES,
                  before.pinnedBytes(),
                  before.allocations() + 2));
    }
  }

  @Test(dataProvider = "schedules", dataProviderClass = TestDevices.class)
  public void aVideoLoopAllocatesNothing(Schedule schedule) {
    try (Accelerator gpu =
        Accelerator.open(AcceleratorOptions.builder().schedule(schedule).build())) {
      DeviceImage frame = gpu.upload(NOISE);
      Runnable step =
          () -> {
            NOISE.copyTo(frame);
            frame.region(0, 0, 200, 100).copyTo(frame.region(1, 1, 200, 100));
            frame.download();
          };
      step.run();
      ResourceUsage warm = gpu.usage();
      for (int i = 0; i < 20; i++) {
        step.run();
      }
      assertThat(gpu.usage()).isEqualTo(warm);
      frame.close();
    }
  }

  @Test
  public void useAfterCloseThrowsAndASecondCloseDoesNothing() {
    Accelerator gpu = TestDevices.best();
    DeviceImage image = gpu.upload(NOISE);
    DeviceImage region = image.region(0, 0, 4, 4);
    region.close();
    assertThat(region.download().toByteArray()).isEqualTo(NOISE.region(0, 0, 4, 4).toByteArray());
    PinnedImage pinned = gpu.allocatePinned(256, 128, PixelFormat.BGRA8);
    HostImage pinnedRegion = pinned.region(0, 0, 4, 4);
    for (int twice = 0; twice < 2; twice++) {
      image.close();
      pinned.close();
    }
    closed("device image", image::download, region::download, () -> NOISE.copyTo(image));
    closed(
        "pinned image",
        pinned::buffer,
        pinnedRegion::toByteArray,
        () -> gpu.upload(pinned),
        () -> NOISE.copyTo(pinned));
  }

  @Test
  public void closingAnAcceleratorClosesWhatItMadeButNotLentBuffers() {
    Accelerator gpu = Accelerator.open();
    DeviceImage image = gpu.upload(NOISE);
    PinnedImage pinned = gpu.allocatePinned(256, 128, PixelFormat.BGRA8);
    image.copyTo(pinned);
    ByteBuffer lent = pinned.buffer().slice();
    gpu.close();
    gpu.close();
    closed(
        "accelerator",
        image::download,
        gpu::usage,
        gpu::finish,
        () -> gpu.upload(NOISE),
        () -> gpu.compile("", ""));
    closed("pinned image", pinned::buffer);
    image.close();
    pinned.close();
    Garbage.collect();
    assertThat(lent).isEqualTo(NOISE.buffer());
  }

  @Test
  public void theCollectorReleasesWhatWasDropped() {
    try (Accelerator gpu = Accelerator.open()) {
      ResourceUsage before = gpu.usage();
      gpu.allocate(64, 64, PixelFormat.GRAY8);
      PinnedImage pinned = gpu.allocatePinned(64, 64, PixelFormat.GRAY8);
      ByteBuffer[] lent = {pinned.buffer().slice(64, 64).duplicate()};
      pinned.close();
      Garbage.collectUntil(() -> gpu.usage().liveObjects() == before.liveObjects());
      Garbage.collect();
      assertThat(gpu.usage().pinnedBytes()).isEqualTo(before.pinnedBytes() + 4096);
      lent[0] = null;
      Garbage.collectUntil(() -> gpu.usage().pinnedBytes() == before.pinnedBytes());
    }
  }

  @Test
  public void anotherAcceleratorsDeviceImageIsRefusedAndItsPinnedImageWorks() {
    try (Accelerator other = Accelerator.open();
        DeviceImage theirs = other.upload(NOISE);
        PinnedImage pinned = other.allocatePinned(256, 128, PixelFormat.BGRA8);
        DeviceImage ours = TestDevices.best().upload(NOISE)) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> ours.copyTo(theirs))
          .withMessageContaining("another accelerator");
      ours.copyTo(pinned);
      assertThat(pinned.toByteArray()).isEqualTo(NOISE.toByteArray());
    }
  }

  @Test
  public void whatIsTooLargeIsRefusedAndTheAcceleratorStaysUsable() {
    Accelerator gpu = TestDevices.best();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> gpu.allocate(50000, 50000, PixelFormat.GRAY8))
        .withMessageContaining("past the limit");
    Session session = Internals.session(gpu);
    long tooMany = gpu.device().maxAllocationBytes() + 1;
    assertThatThrownBy(() -> session.requireAllocatable(tooMany, "the image"))
        .isInstanceOf(OutOfDeviceMemoryException.class)
        .hasMessageContaining(gpu.device().name());
    try (DeviceImage image = gpu.upload(NOISE)) {
      assertThat(image.download().buffer()).isEqualTo(NOISE.buffer());
    }
  }

  @Test
  public void closeLetsACallInFlightMakeItsInnerCalls() {
    Accelerator gpu = Accelerator.open();
    Semaphore started = new Semaphore(0);
    Semaphore closing = new Semaphore(0);
    Runnable call =
        () ->
            Internals.session(gpu)
                .run(
                    "an outer call",
                    outer -> {
                      started.release(2);
                      closing.acquireUninterruptibly();
                      assertThat(gpu.upload(NOISE).download().buffer()).isEqualTo(NOISE.buffer());
                    });
    Runnable close =
        () -> {
          started.acquireUninterruptibly();
          gpu.close();
        };
    Runnable watch =
        () -> {
          started.acquireUninterruptibly();
          closed(
              "accelerator",
              () -> {
                while (true) {
                  gpu.finish();
                }
              });
          closing.release();
        };
    Concurrently.run(3, thread -> List.of(call, close, watch).get(thread).run());
  }

  private static void closed(String what, Runnable... uses) {
    for (Runnable use : uses) {
      assertThatIllegalStateException()
          .isThrownBy(use::run)
          .withMessageEndingWith(what + " is closed");
    }
  }
}
