// Values of any shape with any steps between their elements.
#pragma once

#include "net/stored.h"

#define MAX_RANK 8

// The axes that a launch runs over, innermost first. Each work-item takes one position.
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

// Where a position lies in each of three views.
static inline int3 locate(Space space, uint position, View a, View b, View c) {
  int3 at = (int3)(a.offset, b.offset, c.offset);
#pragma unroll
  for (int axis = 0; axis < MAX_RANK; axis++) {
    if (axis < space.rank) {
      const int coordinate = position % space.sizes[axis];
      position /= space.sizes[axis];
      at += coordinate * (int3)(a.steps[axis], b.steps[axis], c.steps[axis]);
    }
  }
  return at;
}
