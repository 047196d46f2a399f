// Values of any shape with any steps between their elements. A work-item takes LANES consecutive
// positions.
#pragma once

#if SCHEDULE_CPU
#define LANES 8
#else
#define LANES 1
#endif
#include "common/lanes.h"
#include "net/stored.h"

#define MAX_RANK 8

// The axes that a launch runs over, innermost first.
typedef struct {
  int count;
  int rank;
  int sizes[MAX_RANK];
} Space;

// With a step for each axis of the launch's Space. Results are always floats.
typedef struct {
  int offset;
  int is_half;
  int steps[MAX_RANK];
} View;

// Where some positions lie in each of three views. Those past the Space's end start again at its
// beginning, so they can be read; `count` is how many come before that.
typedef struct {
  ints a, b, c;
  int count;
} Places;

INLINE Places locate(Space space, uint item, View a, View b, View c) {
  uint position = item * LANES;
  Places at = {(ints)a.offset, (ints)b.offset, (ints)c.offset, space.count - (int)position};
  ints carry = LANE_NUMBERS;
  UNROLL
  for (int axis = 0; axis < MAX_RANK; axis++) {
    if (axis < space.rank) {
      const int size = space.sizes[axis];
      ints coordinate = (int)(position % size) + carry;
      position /= size;
#if LANES > 1
      // coordinate / size, since no CPU divides vectors of integers. Small floats are exact.
      const floats excess = convert_floats(max(coordinate - size, (ints)-1)) + 0.5f;
      carry = convert_ints(excess / (float)min(size, LANES) + 1.0f);
      coordinate -= carry * size;
#endif
      at.a += coordinate * a.steps[axis];
      at.b += coordinate * b.steps[axis];
      at.c += coordinate * c.steps[axis];
    }
  }
  return at;
}

INLINE floats gather(global const float* buffer, bool is_half, ints at) {
  int indices[LANES];
  float values[LANES];
  store_lanes(at, indices);
  UNROLL
  for (int lane = 0; lane < LANES; lane++) {
    values[lane] = load_stored(buffer, is_half, indices[lane]);
  }
  return load_lanes(values);
}

INLINE void scatter(floats results, int count, global float* buffer, ints at) {
  int indices[LANES];
  float values[LANES];
  store_lanes(at, indices);
  store_lanes(results, values);
  UNROLL
  for (int lane = 0; lane < LANES; lane++) {
    if (lane < count) {
      buffer[indices[lane]] = values[lane];
    }
  }
}
