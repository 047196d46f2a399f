package org.oclvision.cli.support;

import java.util.SplittableRandom;
import org.oclvision.Accelerator;
import org.oclvision.net.Blob;
import org.oclvision.net.graph.Constant;
import org.oclvision.net.graph.Shape;
import org.oclvision.tensor.Precision;

/** Makes a network's inputs, and compares its outputs. */
public final class NetValues {
  private NetValues() {}

  /** A new blob of their shape. */
  public static Blob upload(Accelerator accelerator, Constant values) {
    int[] shape = values.shape().toList().stream().mapToInt(Integer::intValue).toArray();
    return Blob.upload(accelerator, values.floats(), shape);
  }

  /** An input from -0.5 to 0.5, the same on every run. */
  public static Constant noise(Shape shape) {
    SplittableRandom random = new SplittableRandom(1);
    return Constant.generate(shape, i -> random.nextDouble() - 0.5);
  }

  /** In the L2 norm. */
  public static double relativeError(float[] values, float[] expected) {
    double error = 0;
    double norm = 0;
    for (int i = 0; i < expected.length; i++) {
      error += Math.pow(values[i] - expected[i], 2);
      norm += Math.pow(expected[i], 2);
    }
    return Math.sqrt(error / norm);
  }

  /** The {@link #relativeError} that our results may have. */
  public static double tolerance(Precision precision) {
    return precision == Precision.FLOAT16 ? 1e-2 : 1e-4;
  }
}
