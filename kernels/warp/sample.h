// The source's value at any position, with its taps straight from global memory.
#pragma once

#include "warp/border.h"
#include "warp/filter.h"
#include "warp/mapping.h"

#if LANES == 1
INLINE bool can_load_runs(Layout layout, int offset) { return true; }

INLINE void load_run(global const uchar* source, Layout layout, uint offset, uint* run) {
  if (PIXEL_ALIGNMENT < 4 || !aligns_to(layout, PIXEL_ALIGNMENT)) {
    LOAD_SKEWED((global const uint*)(source + (offset & ~3)), offset, RUN_BYTES, run);
  } else {
    LOAD_ALIGNED(global, source + offset, run);
  }
}
#else
#define RUN_QUADS ((RUN_WORDS + 3) / 4)

typedef struct __attribute__((packed)) {
  uint4 words;
} LooseQuad;

// Runs are read 16 bytes at a time, which must not go past the image's last pixel.
INLINE bool can_load_runs(Layout layout, ints offsets) {
  const int end = row_start(layout, layout.height - TAPS) + layout.width * PIXEL_BYTES;
  return all(offsets <= end - 16 * RUN_QUADS);
}

// Loads each lane's run, and transposes them so that a vector holds the same word of each.
INLINE void load_run(global const uchar* source, Layout layout, ints offsets, uints* run) {
  UNROLL
  for (int quad = 0; quad < RUN_QUADS; quad++) {
#define QUAD(lane) ((global const LooseQuad*)(source + offsets.lane))[quad].words
    const uint16 ab = (uint16)(QUAD(s0), QUAD(s4), QUAD(s1), QUAD(s5));
    const uint16 cd = (uint16)(QUAD(s2), QUAD(s6), QUAD(s3), QUAD(s7));
    const uint16 low = (uint16)(ab.s08194c5d, cd.s08194c5d);
    const uint16 high = (uint16)(ab.s2a3b6e7f, cd.s2a3b6e7f);
    const uints words[4] = {low.s018945cd, low.s23ab67ef, high.s018945cd, high.s23ab67ef};
    UNROLL
    for (int i = 0; i < 4; i++) {
      if (4 * quad + i < RUN_WORDS) {
        run[4 * quad + i] = words[i];
      }
    }
  }
}
#endif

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

INLINE ints first_tap(Coordinate coordinate) {
  return TAPS == 1 ? coordinate.pixel + ((coordinate.fraction >= 0.5f) & 1)
                   : coordinate.pixel - TAPS_BEFORE;
}

// Whether each index is from `first` to `last`.
INLINE ints within(ints index, int first, int last) { return (index >= first) & (index <= last); }

INLINE Pixel sample_pixels(global const uchar* source, Layout from, Border border,
                           Position position) {
  const ints left = first_tap(position.x);
  const ints top = first_tap(position.y);
  const ints offsets =
      as_ints(from.offset + as_uints(top) * from.stride + as_uints(left) * PIXEL_BYTES);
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
