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

// Whether any of the taps is on the source.
INLINE ints touches(Layout from, ints left, ints top) {
  return within(left, 1 - TAPS, from.width - 1) & within(top, 1 - TAPS, from.height - 1);
}

// In bytes. It wraps around for pixels far outside.
INLINE ints offset_of(Layout from, ints column, ints row) {
  return as_ints(from.offset + as_uints(row) * from.stride + as_uints(column) * PIXEL_BYTES);
}

#if LANES > 1
#include "warp/sweep.h"
#else
INLINE void load_run(global const uchar* source, Layout layout, uint offset, uint* run) {
  if (PIXEL_ALIGNMENT < 4 || !aligns_to(layout, PIXEL_ALIGNMENT)) {
    LOAD_SKEWED((global const uint*)(source + (offset & ~3)), offset, RUN_BYTES, run);
  } else {
    LOAD_ALIGNED(global, source + offset, run);
  }
}

// Near and past the edges, sample by sample. Unrolled, the rows would take many more registers
// than the rest of the kernel, so each is pushed on at the end.
INLINE void gather_taps(global const uchar* source, Layout layout, Border border, int left, int top,
                        Taps* taps) {
  int columns[TAPS];
  UNROLL
  for (int x = 0; x < TAPS; x++) {
    columns[x] = bordered((uint)left + x, layout.width, border.kind);
  }
#pragma unroll 1
  for (int y = 0; y < TAPS; y++) {
    UNROLL
    for (int i = 0; i < TAPS * RUN_WORDS; i++) {
      const int run = i / RUN_WORDS;
      taps->run[run][i % RUN_WORDS] = run < TAPS - 1 ? taps->run[run + 1][i % RUN_WORDS] : 0;
    }
    const int row = bordered((uint)top + y, layout.height, border.kind);
    UNROLL
    for (int i = 0; i < TAPS * CHANNELS; i++) {
      const int byte = i * SAMPLE_BYTES;
      taps->run[TAPS - 1][byte / 4] |=
          bordered_sample(source, layout, border, columns[i / CHANNELS], row, i % CHANNELS)
          << (byte % 4 * 8);
    }
  }
}

INLINE Pixel sample_pixels(global const uchar* source, Layout from, Border border,
                           Position position) {
  const int left = first_tap(position.x);
  const int top = first_tap(position.y);
  Taps taps = {{{0}}};
  if (within(left, 0, from.width - TAPS) & within(top, 0, from.height - TAPS)) {
    UNROLL
    for (int y = 0; y < TAPS; y++) {
      load_run(source, from, offset_of(from, left, top + y), taps.run[y]);
    }
  } else if (border.kind == CONSTANT && !touches(from, left, top)) {
    return fill_pixel(border);
  } else {
    gather_taps(source, from, border, left, top, &taps);
  }
  return interpolate(&taps, position.x.fraction, position.y.fraction);
}
#endif
