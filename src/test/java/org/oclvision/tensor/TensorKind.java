package org.oclvision.tensor;

import java.util.stream.IntStream;
import org.oclvision.Accelerator;

/** Every way in which a tensor is stored, behind one order of values: NCHW. */
enum TensorKind {
  PLANAR,
  FLOAT_IMAGE,
  FLOAT_BUFFER,
  HALF_IMAGE,
  HALF_BUFFER;

  DeviceTensor allocate(Accelerator gpu, TensorShape shape) {
    Precision precision = isHalf() ? Precision.FLOAT16 : Precision.FLOAT32;
    return switch (this) {
      case PLANAR -> PlanarTensor.allocate(gpu, shape);
      case FLOAT_IMAGE, HALF_IMAGE -> ImageTensor.allocate(gpu, shape, precision);
      case FLOAT_BUFFER, HALF_BUFFER -> ImageTensor.allocateInBuffer(gpu, shape, precision);
    };
  }

  DeviceTensor upload(Accelerator gpu, TensorShape shape, float[] nchw) {
    DeviceTensor tensor = allocate(gpu, shape);
    float[] values = nchw.clone();
    if (this != PLANAR) {
      IntStream.range(0, nchw.length).forEach(i -> values[nhwcIndex(shape, i)] = nchw[i]);
    }
    tensor.write(values);
    return tensor;
  }

  static float[] nchwOf(DeviceTensor tensor) {
    float[] values = tensor.toArray();
    float[] nchw = values.clone();
    if (tensor instanceof ImageTensor) {
      IntStream.range(0, nchw.length).forEach(i -> nchw[i] = values[nhwcIndex(tensor.shape(), i)]);
    }
    return nchw;
  }

  boolean isHalf() {
    return this == HALF_IMAGE || this == HALF_BUFFER;
  }

  /** What this kind keeps of the values. */
  float[] stored(float[] values) {
    float[] kept = values.clone();
    if (isHalf()) {
      IntStream.range(0, kept.length).forEach(i -> kept[i] = nearestHalf(kept[i]));
    }
    return kept;
  }

  /** IEEE 754's binary16 has 10 bits after the point, and exponents from -14 to 15. */
  static float nearestHalf(float value) {
    double step = Math.scalb(1.0, Math.max(Math.getExponent(value), -14) - 10);
    double rounded = Math.rint(value / step) * step;
    return Math.abs(rounded) > 65_504 ? value * Float.POSITIVE_INFINITY : (float) rounded;
  }

  private static int nhwcIndex(TensorShape shape, int nchwIndex) {
    int plane = shape.height() * shape.width();
    int channel = nchwIndex / plane % shape.channels();
    int item = nchwIndex / plane / shape.channels();
    return (item * plane + nchwIndex % plane) * shape.channels() + channel;
  }
}
