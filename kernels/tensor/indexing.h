// Launches have one dimension and one group size, so that any shape fills its groups and none
// needs a new build. These turn a work-item's number into coordinates, and move its four floats.
#pragma once

#include "common/image.h"

#define TENSOR_KERNEL kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void

// A real division would cost more than the memory traffic that it serves.
typedef struct {
  uint value;
  uint multiplier;
  uint shift;
} Divisor;

// The remainder in x and the quotient in y, of a number that is not negative.
static inline int2 divide(int number, Divisor by) {
  const int quotient = (mul_hi((uint)number, by.multiplier) + number) >> by.shift;
  return (int2)(number - quotient * (int)by.value, quotient);
}

// A work-item takes up to SPAN neighbours in a row: one on a GPU, and on a CPU enough to pay for
// finding them. Consecutive work-items go down STACK rows before they go across, since a GPU keeps
// an image in tiles, and writes those best whole.
typedef struct {
  int first;
  int end;
  int row;
} Span;

static inline Span span_of(int number, Divisor spans_in_row, int width) {
  const int2 at = divide((uint)number / STACK, spans_in_row);
  const int row = at.y * STACK + (uint)number % STACK;
  const int first = at.x * SPAN;
  const Span span = {first, SPAN == 1 ? first + 1 : min(first + SPAN, width), row};
  return span;
}

// Where a row of floats starts, counted in floats.
static inline int first_float(Layout layout, int row) { return row_start(layout, row) >> 2; }

static inline bool is_one_vector(int index, int step, int count) {
  return step == 1 && count >= 4 && (index & 3) == 0;
}

// Up to four floats that are `step` apart; the lanes from `count` on are zero.
static inline float4 load_four(global const float* floats, int index, int step, int count) {
  if (is_one_vector(index, step, count)) {
    return *(global const float4*)(floats + index);
  }
  return (float4)(floats[index], count > 1 ? floats[index + step] : 0.0f,
                  count > 2 ? floats[index + 2 * step] : 0.0f,
                  count > 3 ? floats[index + 3 * step] : 0.0f);
}

static inline void store_four(global float* floats, int index, int step, int count, float4 value) {
  if (is_one_vector(index, step, count)) {
    *(global float4*)(floats + index) = value;
    return;
  }
  floats[index] = value.x;
  if (count > 1) {
    floats[index + step] = value.y;
  }
  if (count > 2) {
    floats[index + 2 * step] = value.z;
  }
  if (count > 3) {
    floats[index + 3 * step] = value.w;
  }
}
