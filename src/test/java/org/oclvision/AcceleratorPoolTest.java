package org.oclvision;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.oclvision.testing.FpgaEmulator;
import org.oclvision.testing.TestDevices;
import org.oclvision.testing.TestImages;
import org.oclvision.warp.Interpolation;
import org.oclvision.warp.Warp;
import org.oclvision.warp.Warper;
import org.testng.annotations.Test;

public class AcceleratorPoolTest {
  private static final HostImage IMAGE = TestImages.noise(96, 64, PixelFormat.BGR8, 1);

  private record Station(Accelerator accelerator, Warper warper) {
    Station(Accelerator accelerator) {
      this(accelerator, Warper.create(accelerator));
    }

    byte[] shifted(int frame) {
      Warp shift =
          Warp.matrix(1, 0, frame % 40, 0, 1, frame / 40).interpolation(Interpolation.NEAREST);
      return warper.apply(shift, IMAGE).toByteArray();
    }
  }

  @Test
  public void theFramesOfAClosedAcceleratorGoToTheOther() {
    ComputeDevice device = TestDevices.best().device();
    loseOneMidway(List.of(device, device));
  }

  @Test(groups = "slow")
  public void twoDriversWorkSideBySide() {
    assertThat(FpgaEmulator.jvm(AcceleratorPoolTest.class).run()).contains("two drivers agree");
  }

  @Test
  public void aFrameThatFailsEverywhereCostsNoDevice() {
    try (AcceleratorPool<Station> pool = twice()) {
      var badKernel = pool.submit(station -> station.accelerator.compile("not OpenCL"));
      var badArgument = pool.submit(station -> station.accelerator.allocate(0, 0, IMAGE.format()));
      assertThatThrownBy(badKernel::join).hasCauseInstanceOf(ProgramBuildException.class);
      assertThatThrownBy(badArgument::join).hasCauseInstanceOf(IllegalArgumentException.class);
      assertThat(pool.submit(station -> station.shifted(0)).join()).isEqualTo(IMAGE.toByteArray());
      assertThat(pool.failures()).isEmpty();
    }
  }

  @Test
  public void aDeviceThatIsTooSmallForOneFrameStays() {
    try (AcceleratorPool<Station> pool = twice()) {
      AtomicInteger tries = new AtomicInteger();
      var frame =
          pool.submit(
              station -> {
                if (tries.incrementAndGet() == 1) {
                  throw new OutOfDeviceMemoryException("full", null);
                }
                return station.shifted(0);
              });
      assertThat(frame.join()).isEqualTo(IMAGE.toByteArray());
      assertThat(pool.accelerators()).hasSize(2);
    }
  }

  @Test(timeOut = 60_000)
  public void devicesThatDoEachOthersFramesAreNotBothDropped() {
    try (AcceleratorPool<Station> pool = twice()) {
      Phaser together = new Phaser(2);
      List<CompletableFuture<Accelerator>> frames = new ArrayList<>();
      for (int frame = 0; frame < 2; frame++) {
        AtomicInteger tries = new AtomicInteger();
        frames.add(
            pool.submit(
                station -> {
                  together.arriveAndAwaitAdvance();
                  if (tries.incrementAndGet() == 1) {
                    throw new OclVisionException("a passing fault");
                  }
                  return station.accelerator;
                }));
      }
      assertThat(frames).map(CompletableFuture::join).doesNotHaveDuplicates();
      assertThat(pool.accelerators()).hasSize(1);
      assertThat(pool.submit(station -> station.shifted(0)).join()).isEqualTo(IMAGE.toByteArray());
    }
  }

  @Test
  public void withNoDeviceLeftFramesFail() {
    try (AcceleratorPool<Station> pool = twice()) {
      pool.accelerators().forEach(Accelerator::close);
      for (int frame = 0; frame < 2; frame++) {
        assertThatThrownBy(pool.submit(station -> station.shifted(0))::join)
            .hasCauseInstanceOf(NoDeviceException.class)
            .hasMessageContaining("every device of the pool has failed");
      }
    }
  }

  @Test
  public void aDeviceThatCannotBeSetUpIsLeftOut() {
    ComputeDevice device = TestDevices.best().device();
    AtomicInteger opened = new AtomicInteger();
    try (var pool =
        AcceleratorPool.open(
            List.of(device, device),
            gpu -> opened.incrementAndGet() == 1 ? gpu.compile("not OpenCL") : gpu)) {
      List<DeviceFailure> told = new ArrayList<>();
      pool.onFailure(told::add);
      assertThat(told).singleElement().matches(f -> f.cause() instanceof ProgramBuildException);
      assertThat(pool.accelerators()).hasSize(1);
    }
    assertThatThrownBy(() -> AcceleratorPool.open(List.of(), Station::new))
        .isInstanceOf(NoDeviceException.class);
  }

  public static void main(String[] arguments) {
    ComputeDevice emulator = DeviceChoice.choose(Accelerator.devices(), FpgaEmulator.DEVICE);
    List<ComputeDevice> devices = List.of(emulator, TestDevices.best().device());
    assertThat(devices).doesNotHaveDuplicates();
    loseOneMidway(devices);

    // A kernel that only one of the drivers will build.
    String source =
        "#ifndef WELCOME\n#error unwelcome\n#endif\nkernel void nothing(global int* n) {}";
    try (var pool = AcceleratorPool.open(devices, gpu -> gpu)) {
      var frame =
          pool.submit(
              gpu -> {
                gpu.compile(source, gpu.device().equals(emulator) ? "" : "-DWELCOME").close();
                return gpu.device();
              });
      assertThat(frame.join()).isEqualTo(devices.get(1));
      assertThat(pool.failures()).map(DeviceFailure::device).containsExactly(emulator);
    }
    System.out.println("two drivers agree");
  }

  private static void loseOneMidway(List<ComputeDevice> devices) {
    Station reference = new Station(TestDevices.best());
    Set<Accelerator> used = ConcurrentHashMap.newKeySet();
    List<DeviceFailure> told = new CopyOnWriteArrayList<>();
    List<CompletableFuture<byte[]>> results = new ArrayList<>();
    try (AcceleratorPool<Station> pool = AcceleratorPool.open(devices, Station::new)) {
      pool.onFailure(told::add);
      Accelerator doomed = pool.accelerators().get(0);
      // However slow it proves, the device gets a frame again in time.
      for (int i = 0; i < 200 || told.isEmpty(); i++) {
        int frame = i % 200;
        if (i == 100) {
          doomed.close();
        }
        var result =
            pool.submit(
                station -> {
                  byte[] pixels = station.shifted(frame);
                  used.add(station.accelerator);
                  return pixels;
                });
        if (i < 200) {
          results.add(result);
        }
      }
      assertThat(told).map(DeviceFailure::device).containsExactly(devices.get(0));
      assertThat(pool.accelerators()).hasSize(1).doesNotContain(doomed);
    }
    assertThat(used).hasSize(2);
    IntStream.range(0, 200)
        .forEach(
            frame -> assertThat(results.get(frame).join()).isEqualTo(reference.shifted(frame)));
    reference.warper.close();
  }

  private static AcceleratorPool<Station> twice() {
    ComputeDevice device = TestDevices.best().device();
    return AcceleratorPool.open(List.of(device, device), Station::new);
  }
}
