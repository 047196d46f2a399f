package org.oclvision.net.graph;

import java.util.function.DoubleBinaryOperator;

/**
 * Arithmetic on one or two elements. Kernels know each as FORMULA_ and its name, from
 * kernels/net/formula.h; the functions here serve constants.
 */
@SuppressWarnings("ImmutableEnumChecker") // The functions have no state.
public enum Formula {
  COPY((a, b) -> a),
  ADD(Double::sum),
  SUBTRACT((a, b) -> a - b),
  MULTIPLY((a, b) -> a * b),
  DIVIDE((a, b) -> a / b),
  MAXIMUM(Math::max),
  MINIMUM(Math::min),
  /** The first if it is positive, and else the product. */
  RECTIFY((a, b) -> a < 0 ? a * b : a),
  POWER(Math::pow),
  ABS((a, b) -> Math.abs(a)),
  SQRT((a, b) -> Math.sqrt(a)),
  EXP((a, b) -> Math.exp(a)),
  LOG((a, b) -> Math.log(a)),
  FLOOR((a, b) -> Math.floor(a)),
  CEIL((a, b) -> Math.ceil(a)),
  SOFTPLUS((a, b) -> Math.max(a, 0) + Math.log1p(Math.exp(-Math.abs(a))));

  private final DoubleBinaryOperator function;

  Formula(DoubleBinaryOperator function) {
    this.function = function;
  }

  /** Whether it is worth a kernel for channels-last values. The rest are computed in float. */
  public boolean isSimple() {
    return compareTo(RECTIFY) <= 0;
  }

  Constant fold(Shape shape, Constant first, Constant second) {
    Strides a = Strides.dense(first.shape(), 0).broadcast(shape);
    Strides b = Strides.dense(second.shape(), 0).broadcast(shape);
    if (first.isWhole() && second.isWhole()) {
      return Constant.generateIntegers(
          shape, i -> ofWhole(first.getLong(a.locate(i)), second.getLong(b.locate(i))));
    }
    return Constant.generate(
        shape, i -> function.applyAsDouble(first.get(a.locate(i)), second.get(b.locate(i))));
  }

  /** The cast rounds quotients towards zero, and saturates where a slice's end is "infinite". */
  private long ofWhole(long a, long b) {
    return (long) function.applyAsDouble((double) a, (double) b);
  }
}
