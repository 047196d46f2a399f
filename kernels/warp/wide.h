// Numbers of 46 bits or more. Each is the sum of two floats, as most GPUs have slow doubles or
// none.
#pragma once

#include "common/lanes.h"

// As Java passes one.
typedef struct {
  float high, low;
} WideConstant;

#if LANES > 1 && defined(cl_khr_fp64)
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef WITH_LANES(double) Wide;

INLINE Wide wide(WideConstant number) { return (double)number.high + number.low; }
INLINE Wide widen(floats number) { return WITH_LANES(convert_double)(number); }
INLINE floats high_of(Wide number) { return convert_floats(number); }
INLINE floats low_of(Wide number) { return high_of(number - widen(high_of(number))); }
INLINE Wide plus(Wide a, Wide b) { return a + b; }
INLINE Wide minus(Wide a, Wide b) { return a - b; }
INLINE Wide times(Wide a, Wide b) { return a * b; }
// Quotients that have the same divisor then share one division.
INLINE Wide over(Wide a, Wide b) { return a * (1 / b); }
#else
typedef struct {
  floats high, low;
} Wide;

INLINE floats high_of(Wide number) { return number.high; }
INLINE floats low_of(Wide number) { return number.low; }

INLINE Wide wide(WideConstant number) {
  const Wide result = {number.high, number.low};
  return result;
}

INLINE Wide widen(floats number) {
  const Wide result = {number, 0.0f};
  return result;
}

// Each of these recovers a rounding error, which contraction would change.
INLINE Wide plus(Wide a, Wide b) {
#pragma OPENCL FP_CONTRACT OFF
  const floats sum = a.high + b.high;
  const floats from_b = sum - a.high;
  const floats error = (a.high - (sum - from_b)) + (b.high - from_b) + (a.low + b.low);
  const floats high = sum + error;
  const Wide result = {high, error - (high - sum)};
  return result;
}

INLINE Wide minus(Wide a, Wide b) {
  const Wide negated = {-b.high, -b.low};
  return plus(a, negated);
}

INLINE Wide times(Wide a, Wide b) {
#pragma OPENCL FP_CONTRACT OFF
  const floats product = a.high * b.high;
  const floats error = fma(a.high, b.high, -product);
  const Wide result = {product, fma(a.low, b.high, fma(a.high, b.low, error))};
  return result;
}

INLINE Wide over(Wide a, Wide b) {
#pragma OPENCL FP_CONTRACT OFF
  const floats inverse = 1.0f / b.high;
  const floats quotient = a.high * inverse;
  const floats remainder = fma(-quotient, b.low, fma(-quotient, b.high, a.high) + a.low);
  const Wide result = {quotient, remainder * inverse};
  return result;
}
#endif
