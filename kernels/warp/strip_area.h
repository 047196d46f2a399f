// Resizing by area in strips. The functions are those of strip_taps.h, but give sums.
#pragma once

typedef floats Summand;
#include "warp/cover.h"

typedef Cover Footprint;

INLINE void find_footprints(Linear line, int first, int count, int size, Footprint* footprints) {
  SCALAR_LOOP
  for (int i = 0; i < min(LANES, count - first); i++) {
    footprints[i] = cover_of(first + i, count, size);
  }
}

INLINE void filter_down(Footprint rows, global const uchar* top, Layout from, int vectors,
                        int count, floats* values) {
  accumulate(values, true, rows.first_share, top + rows.first * from.stride, vectors, count);
  SCALAR_LOOP
  for (int y = rows.first + 1; y <= rows.last; y++) {
    const float share = y < rows.last ? 1 : rows.last_share;
    accumulate(values, false, share, top + y * from.stride, vectors, count);
  }
}

INLINE void filter_across(const Footprint* columns, const uints* taps, floats* values) {
  const int last = (columns->last - columns->first) * CHANNELS;
  UNROLL
  for (int c = 0; c < CHANNELS; c++) {
    values[c] = columns->first_share * as_floats(taps[c]);
    if (last > 0) {
      values[c] += columns->last_share * as_floats(taps[last + c]);
    }
  }
  SCALAR_LOOP
  for (int i = CHANNELS; i < last; i += CHANNELS) {
    UNROLL
    for (int c = 0; c < CHANNELS; c++) {
      values[c] += as_floats(taps[i + c]);
    }
  }
}

INLINE bool is_long(const Footprint* cover) { return cover->last - cover->first > SHORT_RUN; }

// The part of a cover that starts at `first`, is not long, and does not go past `limit`.
INLINE Cover part_of(Cover cover, int first, int limit) {
  const int last = min(min(first + SHORT_RUN, limit), cover.last);
  const float last_share = last == cover.last ? cover.last_share : 1;
  const float first_share =
      first == cover.first ? cover.first_share : (first == last ? last_share : 1);
  const Cover part = {first, last, first_share, last_share};
  return part;
}

// Like filter_down, for one vector of a cover of any length.
INLINE floats filter_far_down(Cover rows, global const uchar* top, Layout from, int count) {
  Sum sum = {0.0f, 0.0f};
  for (int first = rows.first; first <= rows.last; first += SHORT_RUN + 1) {
    floats part;
    filter_down(part_of(rows, first, rows.last), top, from, 1, count, &part);
    add(&sum, part);
  }
  return sum.total;
}
