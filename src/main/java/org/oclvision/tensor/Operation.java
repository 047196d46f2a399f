package org.oclvision.tensor;

/** The cases of kernels/tensor/arithmetic.h. Those from ADD on take two tensors. */
enum Operation {
  AFFINE,
  CLAMP,
  LEAKY_RELU,
  ABS,
  SIGMOID,
  TANH,
  ADD,
  SUBTRACT,
  MULTIPLY,
  DIVIDE,
  MIN,
  MAX;

  /** An operation with its constants. */
  record Step(Operation operation, float a, float b) {}

  @SuppressWarnings("EnumOrdinal") // The kernels get the same numbers as defines.
  int code() {
    return ordinal();
  }
}
