package org.oclvision.tensor;

/** A function of the values at the same place in two tensors. A NaN in either gives a NaN. */
public enum BinaryOperation {
  ADD,
  SUBTRACT,
  MULTIPLY,
  DIVIDE,
  MIN,
  MAX;

  Operation.Step step() {
    return new Operation.Step(Operation.valueOf(name()), 0, 0);
  }
}
