package org.oclvision.tensor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;
import static org.oclvision.tensor.TensorKind.nchwOf;
import static org.oclvision.testing.Refusals.refused;
import static org.oclvision.testing.TestArrays.counting;
import static org.oclvision.testing.TestArrays.direct;
import static org.oclvision.testing.TestArrays.noise;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.oclvision.Accelerator;
import org.oclvision.DeviceBuffer;
import org.oclvision.ResourceUsage;
import org.oclvision.Schedule;
import org.oclvision.testing.Concurrently;
import org.oclvision.testing.TestDevices;
import org.testng.annotations.DataProvider;
import org.testng.annotations.Test;

public class TensorStorageTest {
  private static final TensorShape ODD = TensorShape.nchw(2, 7, 3, 5);

  @DataProvider
  public static Object[] kinds() {
    return TensorKind.values();
  }

  @Test(dataProvider = "kinds")
  public void anyChannelCountComesBackAndConvertsToAndFromNchw(TensorKind kind) {
    Accelerator gpu = TestDevices.best();
    List<TensorShape> shapes = new ArrayList<>();
    IntStream.rangeClosed(1, 9).forEach(c -> shapes.add(TensorShape.nchw(2, c, 3, 5)));
    shapes.add(TensorShape.nchw(1, 1, 1, 1));
    shapes.add(TensorShape.nchw(3, 57, 1, 1));
    shapes.add(TensorShape.nchw(1, 12, 16, 8));
    shapes.add(TensorShape.nchw(2, 5, 2, 131));
    for (TensorShape shape : shapes) {
      float[] values = noise(shape.size(), shape.channels());
      try (DeviceTensor uploaded = kind.upload(gpu, shape, values);
          PlanarTensor planes = PlanarTensor.allocate(gpu, shape);
          DeviceTensor converted = kind.allocate(gpu, shape)) {
        uploaded.copyTo(planes);
        planes.copyTo(converted);
        for (DeviceTensor tensor : List.of(uploaded, planes, converted)) {
          assertThat(nchwOf(tensor)).as("%s", tensor).isEqualTo(kind.stored(values));
        }
      }
    }
  }

  @Test(dataProvider = "kinds")
  public void everyKindCopiesToEveryOtherAndToItself(TensorKind from) {
    Accelerator gpu = TestDevices.best();
    float[] values = noise(ODD.size(), 1);
    values[0] = -0f;
    try (DeviceTensor source = from.upload(gpu, ODD, values)) {
      source.copyTo(source);
      for (TensorKind to : TensorKind.values()) {
        try (DeviceTensor destination = to.allocate(gpu, ODD)) {
          source.copyTo(destination);
          assertThat(nchwOf(destination)).as("%s", to).isEqualTo(to.stored(from.stored(values)));
        }
      }
    }
  }

  @Test(dataProvider = "kinds")
  public void halvesRoundToEvenAndKeepTheirEdges(TensorKind kind) {
    float infinity = Float.POSITIVE_INFINITY;
    float[] values = {2049, 2051, 65_519, 65_520, -1e9f, 0x1p-24f, 0x1p-25f, -0f, Float.NaN, 0.1f};
    float[] halves = {
      2048, 2052, 65_504, infinity, -infinity, 0x1p-24f, 0, -0f, Float.NaN, 0x1.998p-4f
    };
    TensorShape shape = TensorShape.nchw(1, values.length, 1, 1);
    try (DeviceTensor tensor = kind.upload(TestDevices.best(), shape, values)) {
      assertThat(tensor.toArray()).isEqualTo(kind.isHalf() ? halves : values);
    }
  }

  @Test(dataProvider = "schedules", dataProviderClass = TestDevices.class)
  public void largeTensorsTravelInArraysAndByteBuffers(Schedule schedule) {
    TensorShape shape = TensorShape.nhwc(3, 87, 203, 7);
    float[] values = noise(shape.size(), 2);
    for (TensorKind kind : List.of(TensorKind.PLANAR, TensorKind.FLOAT_IMAGE)) {
      ByteBuffer bytes = direct(4 + shape.size() * Float.BYTES).position(4);
      try (DeviceTensor first = kind.allocate(TestDevices.with(schedule), shape);
          DeviceTensor second = kind.allocate(TestDevices.with(schedule), shape)) {
        first.write(values);
        first.read(bytes);
        second.write(bytes);
        assertThat(bytes.position()).isEqualTo(4);
        assertThat(bytes.getFloat(4 + 1234 * Float.BYTES)).isEqualTo(values[1234]);
        assertThat(second.toArray()).isEqualTo(values);
      }
    }
  }

  @Test
  public void aTensorPastTheImageLimitTakesTheBufferPath() {
    Accelerator gpu = TestDevices.best();
    int columns = Math.max(gpu.device().maxImageWidth(), 2);
    int rows = Math.max(gpu.device().maxImageHeight(), 2);
    List<TensorShape> atTheLimit =
        List.of(TensorShape.nchw(1, 5, 1, columns / 2), TensorShape.nchw(2, 1, rows / 2, 1));
    List<TensorShape> past =
        List.of(TensorShape.nchw(1, 5, 1, columns / 2 + 1), TensorShape.nchw(rows + 1, 1, 1, 1));
    for (TensorKind kind : List.of(TensorKind.FLOAT_IMAGE, TensorKind.HALF_IMAGE)) {
      for (List<TensorShape> shapes : List.of(atTheLimit, past)) {
        for (TensorShape shape : shapes) {
          float[] values = noise(shape.size(), 3);
          try (ImageTensor tensor = (ImageTensor) kind.upload(gpu, shape, values)) {
            tensor.scale(-1);
            tensor.scale(-1);
            assertThat(tensor.isImage()).isEqualTo(shapes != past && gpu.device().hasImages());
            assertThat(nchwOf(tensor)).isEqualTo(kind.stored(values));
          }
        }
      }
    }
  }

  @Test
  public void itemsAndChannelsAreViews() {
    Accelerator gpu = TestDevices.best();
    TensorShape shape = TensorShape.nchw(2, 3, 1, 3);
    try (DeviceBuffer buffer = gpu.upload(counting(19));
        ImageTensor texels =
            ImageTensor.allocate(gpu, TensorShape.nchw(2, 1, 1, 3), Precision.FLOAT32)) {
      PlanarTensor tensor = PlanarTensor.of(buffer.slice(1, 18), shape);
      assertThat(tensor.channel(1).toArray()).containsExactly(4, 5, 6, 13, 14, 15);
      tensor.channel(1).copyTo(texels);
      texels.copyTo(tensor.channel(2));
      tensor.item(1).channel(0).write(new float[] {-1, -2, -3});
      tensor.channels(0, 2).item(0).scale(10);
      tensor.close();
      assertThat(buffer.toFloatArray())
          .containsExactly(0, 10, 20, 30, 40, 50, 60, 4, 5, 6, -1, -2, -3, 13, 14, 15, 13, 14, 15);
      assertThatIndexOutOfBoundsException().isThrownBy(() -> tensor.channels(2, 2));
      assertThatIndexOutOfBoundsException().isThrownBy(() -> tensor.item(2));
      refused(() -> PlanarTensor.of(buffer, shape), "is not the floats");
    }
  }

  @Test(dataProvider = "kinds")
  public void misfitsAreRefusedAndChangeNothing(TensorKind kind) {
    float[] values = counting(ODD.size());
    try (DeviceTensor tensor = kind.upload(TestDevices.best(), ODD, values);
        DeviceTensor turned = kind.allocate(TestDevices.best(), TensorShape.nchw(2, 7, 5, 3));
        Accelerator other = Accelerator.open();
        DeviceTensor foreign = kind.allocate(other, ODD)) {
      refused(() -> tensor.write(new float[209]), "exactly 210");
      refused(() -> tensor.read(new float[211]), "exactly 210");
      refused(() -> tensor.write(ByteBuffer.allocate(840)), "byte order");
      refused(() -> turned.copyTo(tensor), "cannot copy");
      refused(() -> tensor.apply(BinaryOperation.ADD, turned), "cannot mix");
      refused(() -> tensor.apply(BinaryOperation.ADD, foreign), "another accelerator");
      refused(() -> tensor.copyTo(foreign), "another accelerator");
      assertThat(nchwOf(tensor)).isEqualTo(values);
    }
  }

  @Test
  public void sizesPastTheLimitsAreRefusedAtOnce() {
    refused(() -> TensorShape.nchw(1, 0, 1, 1), "1 to 500000000");
    refused(() -> TensorShape.nchw(65_536, 65_536, 65_536, 65_536), "1 to 500000000");
    TensorShape mostlyPadding = TensorShape.nchw(1, 1, 20_000, 20_000);
    refused(
        () -> ImageTensor.allocate(TestDevices.best(), mostlyPadding, Precision.FLOAT32),
        "past the limit");
  }

  @Test(dataProvider = "kinds")
  public void aLoopAllocatesNothingAndClosingReleasesAll(TensorKind kind) {
    try (Accelerator gpu = Accelerator.open()) {
      try (DeviceTensor first = kind.upload(gpu, ODD, counting(ODD.size()))) {
        first.scale(2);
      }
      ResourceUsage empty = gpu.usage();
      DeviceTensor tensor = kind.allocate(gpu, ODD);
      Runnable step =
          () -> {
            tensor.write(counting(ODD.size()));
            tensor.scale(2);
            tensor.toArray();
          };
      step.run();
      ResourceUsage warm = gpu.usage();
      IntStream.range(0, 5).forEach(i -> step.run());
      assertThat(gpu.usage()).isEqualTo(warm);

      tensor.close();
      tensor.close();
      assertThat(gpu.usage())
          .usingRecursiveComparison()
          .ignoringFields("allocations")
          .isEqualTo(empty);
      assertThatIllegalStateException().isThrownBy(tensor::toArray).withMessageContaining("closed");
      assertThatIllegalStateException().isThrownBy(() -> tensor.scale(2));
    }
  }

  @Test(dataProvider = "schedules", dataProviderClass = TestDevices.class)
  public void threadsShareAnAcceleratorAndASource(Schedule schedule) {
    Accelerator gpu = TestDevices.with(schedule);
    float[] values = counting(ODD.size());
    try (PlanarTensor source = PlanarTensor.upload(gpu, ODD, values)) {
      Concurrently.run(
          TensorKind.values().length,
          thread -> {
            for (int round = 0; round < 10; round++) {
              try (DeviceTensor own = TensorKind.values()[thread].allocate(gpu, ODD)) {
                source.copyTo(own);
                own.apply(BinaryOperation.ADD, own);
                own.scale(0.5f);
                assertThat(nchwOf(own)).isEqualTo(values);
              }
            }
          });
    }
  }
}
