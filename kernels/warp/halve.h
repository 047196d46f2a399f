// Halving 8-bit images, where linear and area are both the mean of 2 x 2 pixels. It needs no
// weights, so a lane can add two bytes at a time.
#pragma once

#include "warp/patch.h"
#include "warp/vectors.h"

// A group is the words that hold whole pairs of pixels. FIRSTS are each pair's first pixel's bytes.
#define GROUP_WORDS (CHANNELS == 3 ? 3 : 4)
#define GROUPS (LANES / GROUP_WORDS)
#if CHANNELS == 1
#define FIRSTS even
#elif CHANNELS == 2
#define FIRSTS s014589cd
#elif CHANNELS == 3
#define FIRSTS s01267888
#else
#define FIRSTS s012389ab
#endif

// The rounded mean of each byte, the same byte of the next pixel, and those two in the next row.
INLINE uints block_means(global const uchar* top, int stride) {
  uints even = 0x00020002, odd = 0x00020002;
  UNROLL
  for (int i = 0; i < 4; i++) {
    const uints words =
        ((global const LooseWords*)(top + i / 2 * stride + i % 2 * CHANNELS))->value;
    even += words & 0x00ff00ff;
    odd += words >> 8 & 0x00ff00ff;
  }
  return (even >> 2 & 0x00ff00ff) | (odd << 6 & 0xff00ff00);
}

INLINE void halve_row(global const uchar* top, int stride, int width, global uchar* row) {
  const int bytes = width * CHANNELS;
  int start = 0;
  // Whole vectors must stay within both rows.
  SCALAR_LOOP
  for (; start + 2 * LANES + CHANNELS <= bytes; start += GROUPS * GROUP_WORDS * 2) {
    const Lanes means = {block_means(top + 2 * start, stride)};
    UNROLL
    for (int i = 0; i < GROUPS * GROUP_WORDS; i += GROUP_WORDS) {
      const uint4 group = {means.lane[i], means.lane[i + 1], means.lane[i + 2], means.lane[i + 3]};
      ((global LoosePair*)(row + start + 2 * i))->value = as_uint2(as_uchar16(group).FIRSTS);
    }
  }
  SCALAR_LOOP
  for (; start < bytes; start += CHANNELS) {
    UNROLL
    for (int c = 0; c < CHANNELS; c++) {
      global const uchar* at = top + 2 * start + c;
      row[start + c] = (at[0] + at[CHANNELS] + at[stride] + at[stride + CHANNELS] + 2) / 4;
    }
  }
}

// The work-items that lie side by side take turns at whole rows.
INLINE void halve(global const uchar* source, Layout from, global uchar* destination, Layout to) {
  for (int y = first_patch_row(); y < to.height; y = next_patch_row(y)) {
    if (y % PATCH_ROWS * get_global_size(0) / PATCH_ROWS == get_global_id(0)) {
      halve_row(source + row_start(from, 2 * y), from.stride, to.width,
                destination + row_start(to, y));
    }
  }
}
