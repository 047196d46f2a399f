// Any warp on a GPU: each pixel's taps come straight from the source.
#pragma once

#include "warp/patch.h"
#include "warp/sample.h"
#include "warp/store.h"

INLINE void warp_pixels(global const uchar* source, Layout from, Border border, Position position,
                        int count, global uchar* address, Layout to) {
  ints wanted = -1;
  if (border.kind == TRANSPARENT) {
    wanted = is_over(from, first_tap(position.x), first_tap(position.y));
    count = min(count, LANES);
  }
  store_pixels(sample_pixels(source, from, border, position), count, wanted, address, to);
}

kernel void warp_directly(global const uchar* restrict source, Layout from,
                          global uchar* restrict destination, Layout to, Border border,
                          PaddedMapping padded MAP_PARAMETERS) {
  const int step = patch_step();
  const int first = first_patch_column();
  const int end = min(to.width, first + PATCH_STEPS * step);
  for (int y = first_patch_row(); y < to.height; y = next_patch_row(y)) {
    for (int x = first; x < end; x += step) {
      const Position position = POSITION_OF(x, y);
      warp_pixels(source, from, border, position, step == LANES ? end - x : min(end - x, LANES),
                  destination + row_start(to, y) + x * PIXEL_BYTES, to);
    }
  }
}
