// Arithmetic on one or two elements, after common/lanes.h. The host defines the FORMULA_ numbers.
#pragma once

INLINE bool are_all(floats values, float value) {
  return all(values == value ? (ints)-1 : (ints)0);
}

INLINE floats simple_formula(int formula, floats a, floats b) {
  switch (formula) {
    case FORMULA_ADD:
      return a + b;
    case FORMULA_SUBTRACT:
      return a - b;
    case FORMULA_MULTIPLY:
      return a * b;
    case FORMULA_DIVIDE:
      return a / b;
    case FORMULA_MAXIMUM:
      return larger(a, b);
    case FORMULA_MINIMUM:
      return smaller(a, b);
    case FORMULA_RECTIFY:
      return a < 0.0f ? a * b : a;
    default:
      return a;
  }
}

INLINE floats any_formula(int formula, floats a, floats b) {
  switch (formula) {
    case FORMULA_POWER:
      return are_all(b, 2.0f) ? a * a : pow(a, b);
    case FORMULA_ABS:
      return fabs(a);
    case FORMULA_SQRT:
      return sqrt(a);
    case FORMULA_EXP:
      return exp(a);
    case FORMULA_LOG:
      return log(a);
    case FORMULA_FLOOR:
      return floor(a);
    case FORMULA_CEIL:
      return ceil(a);
    case FORMULA_SOFTPLUS:
      return larger(a, 0.0f) + log1p(exp(-fabs(a)));
    default:
      return simple_formula(formula, a, b);
  }
}
