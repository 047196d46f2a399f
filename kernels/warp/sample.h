// The source's value at any position, with its taps straight from global memory.
#pragma once

#include "warp/border.h"
#include "warp/filter.h"
#include "warp/mapping.h"
#include "warp/vectors.h"

// Whether each index is from `first` to `last`.
INLINE ints within(ints index, int first, int last) { return (index >= first) & (index <= last); }

// Whether a position with these first taps is on the source, where a transparent border draws.
INLINE ints is_over(Layout from, ints left, ints top) {
  return within(left, -TAPS_BEFORE, from.width - 1 - TAPS_BEFORE) &
         within(top, -TAPS_BEFORE, from.height - 1 - TAPS_BEFORE);
}

// In bytes. It wraps around for pixels far outside.
INLINE ints offset_of(Layout from, ints column, ints row) {
  return as_ints(from.offset + as_uints(row) * from.stride + as_uints(column) * PIXEL_BYTES);
}

#if LANES > 1
#include "warp/sweep.h"
#else
INLINE bool can_load_runs(Layout layout, int offset) { return true; }

INLINE void load_run(global const uchar* source, Layout layout, uint offset, uint* run) {
  if (PIXEL_ALIGNMENT < 4 || !aligns_to(layout, PIXEL_ALIGNMENT)) {
    LOAD_SKEWED((global const uint*)(source + (offset & ~3)), offset, RUN_BYTES, run);
  } else {
    LOAD_ALIGNED(global, source + offset, run);
  }
}

// Near and past the edges, sample by sample.
INLINE void gather_taps(global const uchar* source, Layout layout, Border border, ints left,
                        ints top, Taps* taps) {
  int lefts[LANES], tops[LANES];
  store_lanes(left, lefts);
  store_lanes(top, tops);
  uint words[TAPS * RUN_WORDS][LANES];
  for (int lane = 0; lane < LANES; lane++) {
    int columns[TAPS];
    UNROLL
    for (int x = 0; x < TAPS; x++) {
      columns[x] = bordered((uint)lefts[lane] + x, layout.width, border.kind);
    }
    UNROLL
    for (int y = 0; y < TAPS; y++) {
      const int row = bordered((uint)tops[lane] + y, layout.height, border.kind);
      UNROLL
      for (int i = 0; i < TAPS * CHANNELS; i++) {
        const int byte = i * SAMPLE_BYTES;
        const uint bits =
            bordered_sample(source, layout, border, columns[i / CHANNELS], row, i % CHANNELS);
        uint* word = &words[y * RUN_WORDS + byte / 4][lane];
        *word = byte % 4 == 0 ? bits : *word | bits << (byte % 4 * 8);
      }
    }
  }
  UNROLL
  for (int i = 0; i < TAPS * RUN_WORDS; i++) {
    taps->run[i / RUN_WORDS][i % RUN_WORDS] = load_lanes(words[i]);
  }
}

INLINE Pixel sample_pixels(global const uchar* source, Layout from, Border border,
                           Position position) {
  const ints left = first_tap(position.x);
  const ints top = first_tap(position.y);
  const ints offsets = offset_of(from, left, top);
  Taps taps;
  if (every(within(left, 0, from.width - TAPS) & within(top, 0, from.height - TAPS)) &&
      can_load_runs(from, offsets)) {
    UNROLL
    for (int y = 0; y < TAPS; y++) {
      load_run(source, from, offsets + y * from.stride, taps.run[y]);
    }
  } else if ((border.kind == CONSTANT || border.kind == TRANSPARENT) &&
             every(!(within(left, 1 - TAPS, from.width - 1) &
                     within(top, 1 - TAPS, from.height - 1)))) {
    return fill_pixel(border);
  } else {
    gather_taps(source, from, border, left, top, &taps);
  }
  return interpolate(&taps, position.x.fraction, position.y.fraction);
}
#endif
