// Any warp on a CPU: each row of a patch is one sweep.
#pragma once

#include "warp/patch.h"
#include "warp/sample.h"
#include "warp/store.h"

// Caches do not guess where a turned row goes next, so they are told this many rows ahead.
#define ROWS_AHEAD 8
// A cache line serves many pixels, so one in so many is enough to name it.
#define HINT_EVERY 4

// How far on in bytes the taps are for a later row. It is much the same all over a patch.
INLINE int bytes_ahead(Layout from, uint offset, Position later) {
  return (uint)offset_of(from, first_tap(later.x), first_tap(later.y)).s0 - offset;
}

// Asks for what later rows will read and write. Successive rows name different pixels.
INLINE void look_ahead(const Sweep* sweep, int step, int row, global const uchar* later_source,
                       global uchar* address, Layout to) {
  const int* offsets = sweep->offset.lane[step] + (uint)row % HINT_EVERY;
  UNROLL
  for (int lane = 0; lane < LANES; lane += HINT_EVERY) {
    will_read(later_source + offsets[lane], 1);
  }
  will_write(address + 2L * to.stride, LANES * PIXEL_BYTES);
}

kernel IN_VECTORS void warp_directly(global const uchar* restrict source, Layout from,
                                     global uchar* restrict destination, Layout to, Border border,
                                     PaddedMapping padded MAP_PARAMETERS) {
  const int first = get_global_id(0) * PATCH_COLUMNS;
  const int count = min(to.width - first, PATCH_COLUMNS);
  const int steps = (count + LANES - 1) / LANES;
  int ahead = 0;
  Anchor anchors[PATCH_STEPS];
  for (int i = 0; i < steps; i++) {
    anchors[i].row = NO_ROW;
  }
  for (int y = first_patch_row(); y < to.height; y = next_patch_row(y)) {
    Sweep sweep;
    Reach reach = {0, 0, 0};
    for (int i = 0; i < steps; i++) {
      aim(&sweep, i, from, POSITION_OF(first + i * LANES, y, &anchors[i]), &reach);
    }
    if (y % PATCH_ROWS == 0) {
      Anchor later = {NO_ROW};
      ahead = bytes_ahead(from, sweep.offset.lane[0][0],
                          POSITION_OF(first, min(y + ROWS_AHEAD, to.height - 1), &later));
    }
    global uchar* row = destination + row_start(to, y) + first * PIXEL_BYTES;
    if (count % LANES == 0 && stays_inside(from, reach)) {
      SCALAR_LOOP
      for (int i = 0; i < steps; i++) {
        gather_inside(&sweep, i, source, from);
      }
      for (int i = 0; i < steps; i++) {
        look_ahead(&sweep, i, y, source + ahead, row + i * LANES * PIXEL_BYTES, to);
        store_vector(blend_inside(&sweep, i), row + i * LANES * PIXEL_BYTES);
      }
      continue;
    }
    for (int i = 0; i < steps; i++) {
      gather_anywhere(&sweep, i, source, from, border);
    }
    for (int i = 0; i < steps; i++) {
      look_ahead(&sweep, i, y, source + ahead, row + i * LANES * PIXEL_BYTES, to);
      ints wanted = -1;
      if (border.kind == TRANSPARENT) {
        wanted = is_over(from, sweep.left.step[i], sweep.top.step[i]);
      }
      store_pixels(blend_anywhere(&sweep, i, from, border), count - i * LANES, wanted,
                   row + i * LANES * PIXEL_BYTES);
    }
  }
}
