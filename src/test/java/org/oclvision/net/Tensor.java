package org.oclvision.net;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.oclvision.Accelerator;

/** Floats on the host, with a shape. */
record Tensor(List<Integer> shape, float[] values) {
  /** Uniform in [-1, 1). */
  static Tensor noise(long seed, List<Integer> shape) {
    SplittableRandom random = new SplittableRandom(seed);
    float[] values = new float[shape.stream().reduce(1, Math::multiplyExact)];
    for (int i = 0; i < values.length; i++) {
      values[i] = 2 * random.nextFloat() - 1;
    }
    return new Tensor(shape, values);
  }

  static Tensor noise(int... shape) {
    return noise(7, Arrays.stream(shape).boxed().toList());
  }

  static Tensor of(float[] values, int... shape) {
    return new Tensor(Arrays.stream(shape).boxed().toList(), values);
  }

  /** 1, 2, 3... */
  static Tensor counting(int... shape) {
    Tensor tensor = noise(shape);
    for (int i = 0; i < tensor.values.length; i++) {
      tensor.values[i] = i + 1;
    }
    return tensor;
  }

  static Tensor of(Blob blob) {
    return new Tensor(blob.shape(), blob.toArray());
  }

  int[] sizes() {
    return shape.stream().mapToInt(Integer::intValue).toArray();
  }

  Tensor item(int index) {
    int count = values.length / shape.get(0);
    return new Tensor(
        List.of(count), Arrays.copyOfRange(values, index * count, (index + 1) * count));
  }

  Tensor first(int count) {
    return new Tensor(List.of(count), Arrays.copyOf(values, count));
  }

  Blob upload(Accelerator accelerator) {
    return Blob.upload(accelerator, values, sizes());
  }

  /** The L2 norm of the difference, relative to that of {@code expected}. */
  double distanceFrom(Tensor expected) {
    double error = 0;
    double norm = Double.MIN_NORMAL;
    for (int i = 0; i < values.length; i++) {
      error += Math.pow((double) values[i] - expected.values[i], 2);
      norm += Math.pow(expected.values[i], 2);
    }
    return Math.sqrt(error / norm);
  }
}
