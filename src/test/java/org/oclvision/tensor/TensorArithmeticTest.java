package org.oclvision.tensor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;
import static org.assertj.core.api.Assertions.within;
import static org.oclvision.tensor.TensorKind.nchwOf;
import static org.oclvision.testing.Refusals.refused;
import static org.oclvision.testing.TestArrays.counting;
import static org.oclvision.testing.TestArrays.noise;

import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import org.oclvision.Accelerator;
import org.oclvision.ChannelOrder;
import org.oclvision.DeviceImage;
import org.oclvision.HostImage;
import org.oclvision.PixelFormat;
import org.oclvision.SampleType;
import org.oclvision.Schedule;
import org.oclvision.testing.TestDevices;
import org.oclvision.testing.TestImages;
import org.testng.annotations.Test;

public class TensorArithmeticTest {
  private static final TensorShape SHAPE = TensorShape.nchw(2, 7, 3, 5);

  /**
   * @param ulps how far from the exact value OpenCL lets a float be
   */
  private record Case(
      String name,
      BiConsumer<DeviceTensor, DeviceTensor> inPlace,
      DoubleBinaryOperator exact,
      int ulps) {}

  private static final List<Case> CASES =
      List.of(
          unary("scale", UnaryOperation.scale(0.3f), x -> x * 0.3f, 0),
          unary("affine", UnaryOperation.affine(0.3f, 1), x -> (float) (x * 0.3f) + 1, 0),
          unary("clamp", UnaryOperation.clamp(-1, 2), x -> Math.min(Math.max(x, -1), 2), 0),
          unary("relu", UnaryOperation.relu(), x -> Math.max(x, 0), 0),
          unary("leaky", UnaryOperation.leakyRelu(0.1f), x -> x < 0 ? x * 0.1f : x, 0),
          unary("abs", UnaryOperation.abs(), Math::abs, 0),
          unary("sigmoid", UnaryOperation.sigmoid(), x -> 1 / (1 + Math.exp(-x)), 8),
          unary("tanh", UnaryOperation.tanh(), Math::tanh, 5),
          binary(BinaryOperation.ADD, (x, y) -> x + y, 0),
          binary(BinaryOperation.SUBTRACT, (x, y) -> x - y, 0),
          binary(BinaryOperation.MULTIPLY, (x, y) -> x * y, 0),
          binary(BinaryOperation.DIVIDE, (x, y) -> x / y, 3),
          binary(BinaryOperation.MIN, Math::min, 0),
          binary(BinaryOperation.MAX, Math::max, 0));

  @Test(dataProvider = "kinds", dataProviderClass = TensorStorageTest.class)
  public void everyOperationMatchesDoublePrecision(TensorKind kind) {
    float[] first = kind.stored(operand(1));
    float[] second = kind.stored(operand(2));
    for (Case operation : CASES) {
      float[] exact = new float[first.length];
      for (int i = 0; i < exact.length; i++) {
        exact[i] = (float) operation.exact().applyAsDouble(first[i], second[i]);
      }
      float[] expected = kind.stored(exact);
      float[] actual = result(kind, operation);
      for (int i = 0; i < exact.length; i++) {
        int ulps = kind.isHalf() && operation.ulps() > 0 ? 1 << 13 : operation.ulps();
        float tolerance = Float.isFinite(expected[i]) ? ulps * Math.ulp(expected[i]) : 0;
        assertThat(actual[i])
            .as("%s of %s and %s", operation.name(), first[i], second[i])
            .isCloseTo(expected[i], within(tolerance));
      }
    }
  }

  @Test
  public void theBufferPathGivesTheBitsOfTheImagePath() {
    for (Case operation : CASES) {
      assertThat(result(TensorKind.FLOAT_BUFFER, operation))
          .as(operation.name())
          .isEqualTo(result(TensorKind.FLOAT_IMAGE, operation))
          .isEqualTo(result(TensorKind.PLANAR, operation));
      assertThat(result(TensorKind.HALF_BUFFER, operation))
          .as(operation.name())
          .isEqualTo(result(TensorKind.HALF_IMAGE, operation));
    }
  }

  @Test(dataProvider = "kinds", dataProviderClass = TensorStorageTest.class)
  public void anyOperandMayBeTheDestination(TensorKind kind) {
    Accelerator gpu = TestDevices.best();
    TensorShape shape = TensorShape.nchw(1, 5, 1, 1);
    try (DeviceTensor a = kind.upload(gpu, shape, new float[] {1, 2, 3, 4, 5});
        DeviceTensor b = kind.allocate(gpu, shape)) {
      a.apply(UnaryOperation.scale(3), b);
      a.apply(BinaryOperation.SUBTRACT, b, b);
      b.apply(BinaryOperation.MULTIPLY, b);
      assertThat(a.toArray()).containsExactly(1, 2, 3, 4, 5);
      assertThat(b.toArray()).containsExactly(4, 16, 36, 64, 100);
    }
  }

  @Test
  public void overlappingViewsReadTheValuesFromBefore() {
    TensorShape shape = TensorShape.nchw(2, 40, 5, 7);
    float[] expected = counting(shape.size());
    try (PlanarTensor tensor = PlanarTensor.upload(TestDevices.best(), shape, expected)) {
      tensor.channels(1, 39).apply(BinaryOperation.SUBTRACT, tensor.channels(0, 39));
      for (int i = 0; i < expected.length; i++) {
        expected[i] = i % (40 * 35) < 35 ? i : 35;
      }
      assertThat(tensor.toArray()).isEqualTo(expected);
    }
  }

  @Test(dataProvider = "kinds", dataProviderClass = TensorStorageTest.class)
  public void imagesOfEveryFormatAreNormalized(TensorKind kind) {
    Accelerator gpu = TestDevices.best();
    float[] means = {10, 0.5f, 120};
    float[] scales = {1 / 58f, -0.25f, 1 / 256f};
    Normalization toRgb = Normalization.to(ChannelOrder.RGB).mean(means).scale(scales);
    for (ChannelOrder order : ChannelOrder.values()) {
      for (SampleType samples : SampleType.values()) {
        HostImage whole = TestImages.noise(9, 6, new PixelFormat(order, samples), 1);
        HostImage first = whole.region(0, 0, 7, 3);
        try (DeviceTensor tensor = kind.allocate(gpu, TensorShape.nchw(2, 3, 3, 7));
            DeviceImage resident = gpu.upload(whole)) {
          tensor.write(1, resident.region(1, 3, 7, 3), toRgb);
          tensor.write(0, first, toRgb);
          int[] positions = {order.red(), order.green(), order.blue()};
          float[] expected = new float[tensor.shape().size()];
          for (int i = 0; i < expected.length; i++) {
            int item = i / 63;
            int channel = i / 21 % 3;
            float sample = whole.sample(i % 7 + item, i / 7 % 3 + 3 * item, positions[channel]);
            expected[i] = (sample - means[channel]) * scales[channel];
          }
          assertThat(nchwOf(tensor)).as("%s", whole).isEqualTo(kind.stored(expected));
        }
      }
    }
  }

  @Test(dataProvider = "kinds", dataProviderClass = TensorStorageTest.class)
  public void alphaAndGreyKeepTheirMeaning(TensorKind kind) {
    Accelerator gpu = TestDevices.best();
    PixelFormat format = new PixelFormat(ChannelOrder.GRAY_ALPHA, SampleType.UINT8);
    HostImage image = HostImage.of(new byte[] {10, (byte) 200}, 1, 1, format);
    try (DeviceTensor argb = kind.allocate(gpu, TensorShape.nchw(1, 4, 1, 1));
        DeviceTensor grey = kind.allocate(gpu, TensorShape.nchw(1, 1, 1, 1))) {
      argb.write(0, image, Normalization.to(ChannelOrder.ARGB).scale(2));
      grey.write(0, image, Normalization.to(ChannelOrder.GRAY).mean(1));
      assertThat(argb.toArray()).containsExactly(400, 20, 20, 20);
      assertThat(grey.toArray()).containsExactly(9);
    }
  }

  @Test(dataProvider = "schedules", dataProviderClass = TestDevices.class)
  public void eachScheduleCoversLongRows(Schedule schedule) {
    TensorShape shape = TensorShape.nchw(1, 3, 3, 301);
    HostImage image = TestImages.noise(301, 3, PixelFormat.RGB8, 1);
    float[] expected = new float[shape.size()];
    for (int i = 0; i < expected.length; i++) {
      expected[i] = 2 * image.sample(i % 301, i / 301 % 3, i / 903) + 1;
    }
    for (TensorKind kind : TensorKind.values()) {
      try (DeviceTensor tensor = kind.allocate(TestDevices.with(schedule), shape)) {
        tensor.write(0, image, Normalization.to(ChannelOrder.RGB));
        tensor.apply(UnaryOperation.affine(2, 1));
        assertThat(nchwOf(tensor)).as("%s", kind).isEqualTo(expected);
      }
    }
  }

  @Test
  public void longRowsOfEveryPixelSizeFillPlanes() {
    for (ChannelOrder order : ChannelOrder.values()) {
      HostImage image =
          TestImages.noise(303, 2, new PixelFormat(order, SampleType.UINT8), 1)
              .region(2, 0, 301, 2);
      int[] positions = {order.red(), order.green(), order.blue()};
      float[] expected = new float[3 * 602];
      for (int i = 0; i < expected.length; i++) {
        expected[i] = (image.sample(i % 301, i / 301 % 2, positions[i / 602]) - 100) * 0.3f;
      }
      try (PlanarTensor planes =
          PlanarTensor.allocate(TestDevices.best(), TensorShape.nchw(1, 3, 2, 301))) {
        planes.write(0, image, Normalization.to(ChannelOrder.RGB).mean(100).scale(0.3f));
        assertThat(planes.toArray()).as("%s", order).isEqualTo(expected);
      }
    }
  }

  @Test
  public void meaninglessRequestsAreRefused() {
    Accelerator gpu = TestDevices.best();
    Normalization rgb = Normalization.to(ChannelOrder.RGB);
    HostImage colour = HostImage.allocate(2, 2, PixelFormat.BGR8);
    TensorShape shape = TensorShape.nchw(1, 1, 2, 2);
    try (DeviceTensor grey = TensorKind.PLANAR.allocate(gpu, shape);
        DeviceTensor halves = TensorKind.HALF_IMAGE.allocate(gpu, shape)) {
      refused(() -> grey.write(0, colour, rgb), "does not fit");
      refused(
          () -> grey.write(0, colour, Normalization.to(ChannelOrder.GRAY)),
          "does not have the channels");
      assertThatIndexOutOfBoundsException().isThrownBy(() -> grey.write(1, colour, rgb));
      refused(() -> grey.apply(BinaryOperation.ADD, halves), "cannot mix");
    }
    refused(() -> rgb.mean(1, 2), "1 or 3 values");
    refused(() -> rgb.scale(Float.NaN), "finite");
    refused(() -> Normalization.to(ChannelOrder.BGRX), "unused channel");
    refused(() -> UnaryOperation.clamp(2, 1), "no values");
  }

  private static float[] result(TensorKind kind, Case operation) {
    try (DeviceTensor first = kind.upload(TestDevices.best(), SHAPE, operand(1));
        DeviceTensor second = kind.upload(TestDevices.best(), SHAPE, operand(2))) {
      operation.inPlace().accept(first, second);
      return nchwOf(first);
    }
  }

  /** Noise, with special values at places that depend on the seed. */
  private static float[] operand(int seed) {
    float[] values = noise(SHAPE.size(), seed);
    values[seed] = Float.NaN;
    values[10 + seed] = Float.POSITIVE_INFINITY;
    values[20 + seed] = Float.NEGATIVE_INFINITY;
    values[30 + seed] = 0;
    return values;
  }

  private static Case unary(
      String name, UnaryOperation operation, DoubleUnaryOperator exact, int ulps) {
    return new Case(
        name, (tensor, unused) -> tensor.apply(operation), (x, y) -> exact.applyAsDouble(x), ulps);
  }

  private static Case binary(BinaryOperation operation, DoubleBinaryOperator exact, int ulps) {
    return new Case(
        operation.name(), (first, second) -> first.apply(operation, second), exact, ulps);
  }
}
