package org.oclvision;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.oclvision.testing.Refusals.refused;
import static org.oclvision.testing.TestArrays.counting;

import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.oclvision.internal.Internals;
import org.oclvision.testing.Concurrently;
import org.oclvision.testing.TestDevices;
import org.oclvision.testing.TestImages;
import org.testng.annotations.Test;

public class ComputeKernelTest {
  private static final String SOURCE =
      """
      #include <oclvision/image.h>

      kernel void add(global float* values, float amount) { values[get_global_id(0)] += amount; }

      kernel void reverse(global const float* from, global float* to) {
        to[get_global_id(0)] = from[get_global_size(0) - 1 - get_global_id(0)];
      }

      kernel void twice(global float* to, global float* from) {
        to[get_global_id(0)] = 2 * from[get_global_id(0)];
      }

      kernel void number(global float* out) {
        const int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
        const int i = (z * get_global_size(1) + y) * get_global_size(0) + x;
        out[i] = i;
      }

      kernel void mirror(global const uchar* from, Layout in, global uchar* to, Layout out) {
        const int x = get_global_id(0), y = get_global_id(1);
        to[row_start(out, y) + x] = from[row_start(in, y) + in.width - 1 - x];
      }

      kernel void increment(global uchar* to, Layout out, global uchar* from, Layout in) {
        const int x = get_global_id(0), y = get_global_id(1);
        to[row_start(out, y) + x] = from[row_start(in, y) + x] + 1;
      }
      """;

  @Test
  public void aViewAtAnyOffsetIsAPointerAndAnAlignedOneIsNotCopied() {
    Accelerator gpu = TestDevices.best();
    int aligned = gpu.device().alignmentBytes() / Float.BYTES;
    boolean cuts = Internals.session(gpu).tuning().hasSafeSubBuffers();
    float[] expected = counting(3 * aligned);
    try (ComputeProgram program = gpu.compile(SOURCE);
        DeviceBuffer buffer = gpu.upload(expected)) {
      for (int first : new int[] {0, 1, aligned - 1, aligned, aligned + 3, 2 * aligned}) {
        Runnable add = () -> program.kernel("add").run(WorkSize.of(5), buffer.slice(first, 5), 9f);
        add.run();
        assertThat(gpu.time(add).stages().containsKey("copy"))
            .isEqualTo(cuts ? first % aligned != 0 : first != 0);
        IntStream.range(first, first + 5).forEach(i -> expected[i] += 18);
        assertThat(buffer.toFloatArray()).isEqualTo(expected);
      }
    }
  }

  @Test
  public void aConstPointerKeepsTheValuesFromBefore() {
    Accelerator gpu = TestDevices.best();
    try (ComputeProgram program = gpu.compile(SOURCE);
        DeviceBuffer buffer = gpu.upload(counting(6))) {
      program.kernel("reverse").run(WorkSize.of(6), buffer, buffer);
      program.kernel("reverse").run(WorkSize.of(4), buffer.slice(0, 4), buffer.slice(1, 4));
      assertThat(buffer.toFloatArray()).containsExactly(5, 2, 3, 4, 5, 0);
    }
  }

  @Test
  public void writableViewsAreTheSameOrApart() {
    Accelerator gpu = TestDevices.best();
    WorkSize two = WorkSize.of(2);
    try (ComputeProgram program = gpu.compile(SOURCE);
        DeviceBuffer buffer = gpu.upload(new float[] {7, 1, 2, 3, 4, 5})) {
      ComputeKernel twice = program.kernel("twice");
      twice.run(two, buffer.slice(1, 2), buffer.slice(1, 2));
      twice.run(WorkSize.of(1), buffer.slice(0, 1), buffer.slice(0, 1));
      twice.run(two, buffer.slice(3, 2), buffer.slice(1, 2));
      refused(() -> twice.run(two, buffer.slice(1, 2), buffer.slice(2, 2)), "overlap", "const");
      refused(() -> twice.run(two, buffer.slice(1, 2), buffer), "overlap");
      assertThat(buffer.toFloatArray()).containsExactly(14, 2, 4, 4, 8, 5);
    }
  }

  @Test(dataProvider = "schedules", dataProviderClass = TestDevices.class)
  public void writableImagesAreTheSameOrApart(Schedule schedule) {
    Accelerator gpu = TestDevices.with(schedule);
    HostImage heap = HostImage.allocate(4, 2, PixelFormat.GRAY8);
    WorkSize size = WorkSize.of(2, 2);
    try (ComputeProgram program = gpu.compile(SOURCE);
        DeviceImage device = gpu.upload(heap);
        PinnedImage pinned = gpu.allocatePinned(4, 2, PixelFormat.GRAY8)) {
      heap.copyTo(pinned);
      ComputeKernel increment = program.kernel("increment");
      for (PixelImage image : List.of(heap, pinned, device)) {
        increment.run(size, image.region(0, 0, 2, 2), image.region(0, 0, 2, 2));
        increment.run(size, image.region(2, 0, 2, 2), image.region(0, 0, 2, 2));
        refused(
            () -> increment.run(size, image.region(0, 0, 2, 2), image.region(1, 0, 2, 2)),
            "overlap");
        assertThat(bytesOf(image)).containsExactly(1, 1, 2, 2, 1, 1, 2, 2);
      }
    }
  }

  @Test(dataProvider = "schedules", dataProviderClass = TestDevices.class)
  public void hostPinnedAndDeviceImagesAreMirroredInPlace(Schedule schedule) {
    Accelerator gpu = TestDevices.with(schedule);
    HostImage original = TestImages.noise(37, 11, PixelFormat.GRAY8, 1);
    byte[] expected = original.toByteArray();
    // The launch leaves out the region's last row, which must stay as it is.
    for (int y = 2; y < 8; y++) {
      for (int x = 0; x < 30; x++) {
        expected[y * 37 + 3 + x] = (byte) original.sample(32 - x, y, 0);
      }
    }
    try (ComputeProgram program = gpu.compile(SOURCE);
        DeviceImage device = gpu.upload(original);
        PinnedImage pinned = gpu.allocatePinned(37, 11, PixelFormat.GRAY8)) {
      original.copyTo(pinned);
      for (PixelImage image : List.of(original.copy(), pinned, device)) {
        PixelImage region = image.region(3, 2, 30, 7);
        program.kernel("mirror").run(WorkSize.of(30, 6), region, region);
        assertThat(bytesOf(image)).as("%s", image).isEqualTo(expected);
      }
    }
  }

  @Test
  public void everyPhaseIsTimed() {
    Accelerator gpu = TestDevices.best();
    StageTimings timings =
        gpu.time(
            () -> {
              try (ComputeProgram program = gpu.compile(SOURCE);
                  DeviceBuffer buffer = gpu.upload(new float[24])) {
                program.kernel("number").run(WorkSize.of(4, 3, 2).inGroupsOf(2, 3, 1), buffer);
                assertThat(buffer.toFloatArray()).isEqualTo(counting(24));
              }
            });
    assertThat(timings.stages().keySet()).containsExactly("set-up", "upload", "number", "download");
    assertThat(timings.of("set-up")).isGreaterThan(Duration.ZERO);
  }

  @Test
  public void threadsShareAKernel() {
    Accelerator gpu = TestDevices.best();
    try (ComputeProgram program = gpu.compile(SOURCE);
        DeviceBuffer buffer = gpu.upload(new float[20])) {
      Concurrently.run(
          4,
          thread -> {
            for (int round = 0; round < 50; round++) {
              program.kernel("add").run(WorkSize.of(5), buffer.slice(5 * thread, 5), thread + 1f);
            }
            assertThat(buffer.slice(5 * thread, 5).toFloatArray()).containsOnly(50 * (thread + 1f));
          });
    }
  }

  @Test
  public void closedAndForeignThingsAreRefusedAndLaunchedWorkStillEnds() {
    WorkSize one = WorkSize.of(1);
    try (Accelerator gpu = Accelerator.open();
        DeviceBuffer foreign = TestDevices.best().upload(new float[1])) {
      DeviceBuffer buffer = gpu.upload(new float[1]);
      DeviceBuffer closed = gpu.upload(new float[1]);
      closed.close();
      int objects = gpu.usage().liveObjects();
      ComputeProgram program = gpu.compile(SOURCE);
      ComputeKernel add = program.kernel("add");
      refused(() -> add.run(one, foreign, 1f), "another accelerator");
      assertThatIllegalStateException().isThrownBy(() -> add.run(one, closed, 1f));
      add.run(one, buffer, 1f);
      program.close();

      assertThatIllegalStateException()
          .isThrownBy(() -> add.run(one, buffer, 1f))
          .withMessage("the program is closed");
      assertThatIllegalStateException().isThrownBy(() -> program.kernel("add"));
      assertThat(gpu.usage().liveObjects()).isEqualTo(objects);
      assertThat(buffer.toFloatArray()).containsExactly(1);
    }
  }

  @Test
  public void aSourceAsWindowsSavesItBuildsAndErrorsNameItsOwnLines() {
    String source =
        "\uFEFF#include <oclvision/image.h>\r\n"
            + "\t# include \"oclvision/image.h\"  // once more\r\n"
            + "/*\r\n#include <oclvision/tensor.h>\r\n*/\r\n"
            + "kernel void k(global uchar* p, Layout l) { p[0] = %s; }\r\n";
    try (ComputeProgram program = TestDevices.best().compile(source.formatted("1"))) {
      assertThat(program.kernel("k")).hasToString("k(global uchar* p, Layout l)");
    }
    assertThatExceptionOfType(ProgramBuildException.class)
        .isThrownBy(() -> TestDevices.best().compile(source.formatted("missing")))
        .satisfies(e -> assertThat(e.log()).contains("source:6:"));
  }

  private static byte[] bytesOf(PixelImage image) {
    return (image instanceof DeviceImage device ? device.download() : (HostImage) image)
        .toByteArray();
  }
}
