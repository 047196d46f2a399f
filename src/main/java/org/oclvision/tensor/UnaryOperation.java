package org.oclvision.tensor;

/** A function of each value of a tensor. A NaN stays a NaN. */
public final class UnaryOperation {
  private final Operation.Step step;

  private UnaryOperation(Operation operation, float a, float b) {
    this.step = new Operation.Step(operation, a, b);
  }

  /** {@code value * factor}. */
  public static UnaryOperation scale(float factor) {
    // Adding a negative zero changes no value, not even a zero's sign.
    return affine(factor, -0f);
  }

  /** {@code value * factor + offset}, rounded after each of the two steps. */
  public static UnaryOperation affine(float factor, float offset) {
    return new UnaryOperation(Operation.AFFINE, factor, offset);
  }

  /** The nearest value from {@code lowest} to {@code highest}, which may be infinite. */
  public static UnaryOperation clamp(float lowest, float highest) {
    if (!(lowest <= highest)) {
      throw new IllegalArgumentException("there are no values from " + lowest + " to " + highest);
    }
    return new UnaryOperation(Operation.CLAMP, lowest, highest);
  }

  public static UnaryOperation relu() {
    return clamp(0, Float.POSITIVE_INFINITY);
  }

  /** Multiplies the negative values by {@code slope}. */
  public static UnaryOperation leakyRelu(float slope) {
    return new UnaryOperation(Operation.LEAKY_RELU, slope, 0);
  }

  public static UnaryOperation abs() {
    return new UnaryOperation(Operation.ABS, 0, 0);
  }

  public static UnaryOperation sigmoid() {
    return new UnaryOperation(Operation.SIGMOID, 0, 0);
  }

  public static UnaryOperation tanh() {
    return new UnaryOperation(Operation.TANH, 0, 0);
  }

  Operation.Step step() {
    return step;
  }
}
