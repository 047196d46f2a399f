// Any warp, on any device: each pixel's taps come straight from the source.
#pragma once

#include "warp/patch.h"
#include "warp/sample.h"
#include "warp/store.h"

INLINE void warp_pixels(global const uchar* source, Layout from, Border border, Position position,
                        int count, global uchar* address, Layout to) {
  ints wanted = -1;
  if (border.kind == TRANSPARENT) {
    wanted = within(first_tap(position.x), -TAPS_BEFORE, from.width - 1 - TAPS_BEFORE) &
             within(first_tap(position.y), -TAPS_BEFORE, from.height - 1 - TAPS_BEFORE);
    count = min(count, LANES);
  }
  store_pixels(sample_pixels(source, from, border, position), count, wanted, address, to);
}

kernel void warp_directly(global const uchar* restrict source, Layout from,
                          global uchar* restrict destination, Layout to, Border border,
                          PaddedMapping padded
#if MAPPING == REMAP
                          ,
                          global const uchar* map_x, Layout layout_x, global const uchar* map_y,
                          Layout layout_y
#endif
) {
  const Mapping mapping = padded.mapping;
  const int step = patch_step();
  const int first = first_patch_column();
  const int end = min(to.width, first + PATCH_STEPS * step);
  for (int y = first_patch_row(); y < to.height; y = next_patch_row(y)) {
    for (int x = first; x < end; x += step) {
#if MAPPING == REMAP
      const Position position = {
          look_up(map_x, layout_x, mapping.pixel_step, x, y),
          look_up(map_y + mapping.y_offset * sizeof(float), layout_y, mapping.pixel_step, x, y)};
#else
      const Position position = position_of(mapping, x, y);
#endif
      warp_pixels(source, from, border, position, step == LANES ? end - x : min(end - x, LANES),
                  destination + row_start(to, y) + x * PIXEL_BYTES, to);
    }
  }
}
