// Any warp on a GPU: each pixel's taps come straight from the source.
#pragma once

#include "warp/patch.h"
#include "warp/sample.h"
#include "warp/store.h"

kernel void warp_directly(global const uchar* restrict source, Layout from,
                          global uchar* restrict destination, Layout to, Border border,
                          PaddedMapping padded MAP_PARAMETERS) {
  // The rows of a work-group's patches interleave too, so that it reads neighbouring rows at once.
  const int down = get_local_size(1);
  const int first_top = get_group_id(1) * down * PATCH_ROWS + get_local_id(1);
  for (int i = 0, x = first_patch_column(); i < PATCH_STEPS && x < to.width;
       i++, x += patch_step()) {
    for (int top = first_top; top < to.height; top += get_global_size(1) * PATCH_ROWS) {
      Anchor anchor = {NO_ROW};
      for (int y = top; y < min(to.height, top + down * PATCH_ROWS); y += down) {
        const Position position = POSITION_OF(x, y, &anchor);
        if (border.kind != TRANSPARENT ||
            is_over(from, first_tap(position.x), first_tap(position.y))) {
          store_pixel(sample_pixels(source, from, border, position),
                      destination + row_start(to, y) + x * PIXEL_BYTES, to);
        }
      }
    }
  }
}
