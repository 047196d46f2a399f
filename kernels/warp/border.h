// What lies outside the source.
#pragma once

#include "warp/pixels.h"

// In the order of Border.Kind.
enum { CONSTANT, REPLICATE, REFLECT, REFLECT_101, WRAP, TRANSPARENT };

typedef struct {
  int kind;
  uint fill[4];  // The constant's samples, as bits.
} Border;

// The row or column that stands in for one that may be outside, or -1 for the constant.
INLINE int bordered(int index, int size, int kind) {
  if ((uint)index < (uint)size) {
    return index;
  }
  if (kind == CONSTANT) {
    return -1;
  }
  if (kind == REPLICATE) {
    return index < 0 ? 0 : size - 1;
  }
  const int repeats_edge = kind == REFLECT;
  const int period = kind == WRAP ? size : max(1, 2 * (size - 1 + repeats_edge));
  const int remainder = index % period;
  const int folded = remainder < 0 ? remainder + period : remainder;
  return folded < size ? folded : period - folded - repeats_edge;
}

// Indexing the array at run time would move the kernel's arguments to slow memory.
INLINE uint fill_of(Border border, int channel) {
  return channel < 2 ? (channel == 0 ? border.fill[0] : border.fill[1])
                     : (channel == 2 ? border.fill[2] : border.fill[3]);
}

// The column and the row have been through bordered().
INLINE uint bordered_sample(global const uchar* source, Layout layout, Border border, int column,
                            int row, int channel) {
  if ((column | row) < 0) {
    return fill_of(border, channel);
  }
  return load_sample(source + row_start(layout, row) + column * PIXEL_BYTES +
                     channel * SAMPLE_BYTES);
}

INLINE Pixel fill_pixel(Border border) {
  Pixel pixel;
  UNROLL
  for (int c = 0; c < CHANNELS; c++) {
    pixel.sample[c] = border.fill[c];
  }
  return pixel;
}
