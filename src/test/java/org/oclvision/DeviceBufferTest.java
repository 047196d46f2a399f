package org.oclvision;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.oclvision.testing.Refusals.refused;
import static org.oclvision.testing.TestArrays.counting;
import static org.oclvision.testing.TestArrays.direct;
import static org.oclvision.testing.TestArrays.noise;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Random;
import java.util.stream.IntStream;
import org.oclvision.testing.TestDevices;
import org.testng.annotations.Test;

public class DeviceBufferTest {
  @Test(dataProvider = "schedules", dataProviderClass = TestDevices.class)
  public void arraysOfAnyLengthComeBack(Schedule schedule) {
    Accelerator gpu = TestDevices.with(schedule);
    for (int length : new int[] {1, 7, 16_384, 16_385, 400_003}) {
      int[] ints = IntStream.range(-length, 0).toArray();
      try (DeviceBuffer floatBuffer = gpu.upload(noise(length, 1));
          DeviceBuffer intBuffer = gpu.upload(ints)) {
        assertThat(floatBuffer.toFloatArray()).isEqualTo(noise(length, 1));
        assertThat(intBuffer.toIntArray()).isEqualTo(ints);
      }
    }
  }

  @Test(dataProvider = "schedules", dataProviderClass = TestDevices.class)
  public void byteBuffersServeEveryTypeAndKeepTheirPosition(Schedule schedule) {
    for (ElementType type : ElementType.values()) {
      byte[] bytes = new byte[3 + 101 * type.bytes()];
      new Random(2).nextBytes(bytes);
      ByteBuffer from = ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder()).position(3);
      ByteBuffer to = direct(bytes.length).position(3);
      try (DeviceBuffer buffer = TestDevices.with(schedule).allocateBuffer(type, 101)) {
        buffer.write(from);
        buffer.read(to);
      }
      assertThat(to.position()).isEqualTo(from.position()).isEqualTo(3);
      assertThat(to).isEqualTo(from);
    }
  }

  @Test
  public void slicesShareMemoryAndMayOverlapInACopy() {
    try (DeviceBuffer buffer = TestDevices.best().upload(counting(8))) {
      buffer.slice(0, 5).copyTo(buffer.slice(2, 5));
      DeviceBuffer last = buffer.slice(5, 3).slice(2, 1);
      last.write(new float[] {-1});
      last.close();
      assertThat(buffer.toFloatArray()).containsExactly(0, 1, 0, 1, 2, 3, 4, -1);
    }
  }

  @Test
  public void wrongSizesAndTypesAreRefusedAndChangeNothing() {
    Accelerator gpu = TestDevices.best();
    try (DeviceBuffer floats = gpu.upload(counting(4));
        DeviceBuffer ints = gpu.upload(new int[4])) {
      refused(() -> floats.write(new float[5]), "exactly 4 elements");
      refused(() -> floats.write(new int[4]), "ints does not go with FLOAT32");
      refused(() -> floats.write(ByteBuffer.allocate(16)), "byte order");
      refused(() -> floats.read(direct(15)), "exactly 16 bytes");
      refused(
          () -> floats.read(direct(16).asReadOnlyBuffer().order(ByteOrder.nativeOrder())),
          "read-only");
      refused(() -> ints.copyTo(floats), "cannot copy");
      refused(() -> floats.slice(3, 2), "not inside");
      refused(() -> floats.slice(1, Integer.MAX_VALUE), "not inside");
      refused(() -> floats.slice(-1, 1), "not inside");
      refused(() -> gpu.upload(new float[0]), "1 to 500000000");
      refused(() -> gpu.allocateBuffer(ElementType.INT64, Integer.MAX_VALUE), "1 to 250000000");
      assertThat(floats.toFloatArray()).isEqualTo(counting(4));
    }
  }

  @Test
  public void closingReleasesTheMemoryAndEndsItsViews() {
    Accelerator gpu = TestDevices.best();
    DeviceBuffer buffer = gpu.allocateBuffer(ElementType.FLOAT32, 1024);
    DeviceBuffer view = buffer.slice(1, 2);
    int held = gpu.usage().liveObjects();
    buffer.close();
    buffer.close();
    assertThat(gpu.usage().liveObjects()).isLessThan(held);
    assertThatIllegalStateException()
        .isThrownBy(view::toFloatArray)
        .withMessageContaining("closed");
  }
}
