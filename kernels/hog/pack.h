// Gives every pixel format the one layout that resampling wants.
#pragma once

#include "common/image.h"

// A word a pixel: grey alone, or from the low byte up blue, nothing, red and green, which takes the
// fewest masks to blend. `order` has the positions of blue, green and red, and the pixel's size.
// It also zeroes the output's first word, which empties a list of hits without a command of its
// own.
kernel void pack_pixels(global const uchar* restrict source, Layout layout, int4 order,
                        global uint* restrict image, global uchar* restrict output,
                        Layout output_layout) {
  const int first = get_global_id(0) * PACK_PIXELS;
  const int y = get_global_id(1);
  if (first == 0 && y == 0) {
    *(global int*)(output + output_layout.offset) = 0;
  }
  global const uchar* row = source + row_start(layout, y);
  for (int x = first; x < min(first + PACK_PIXELS, layout.width); x++) {
    global const uchar* pixel = row + x * order.w;
    uint word = pixel[order.x];
    if (CHANNELS == 3) {
      word |= (uint)pixel[order.z] << 16 | (uint)pixel[order.y] << 24;
    }
    image[y * layout.width + x] = word;
  }
}
