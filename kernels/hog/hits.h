// A list of hits is their count, a word of padding, and then a window's number and its score for
// each. The count goes on when the list is full, which tells Java how long a list to try next.
#pragma once

#include "common/lanes.h"

INLINE void put_hit(global int* hits, int capacity, int place, int window, float score) {
  if (place < capacity) {
    hits[2 + 2 * place] = window;
    hits[3 + 2 * place] = as_int(score);
  }
}
