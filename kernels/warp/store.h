// Writes a pixel from each lane, with as few stores as its alignment allows. `count` pixels from
// this one on are the work-item's to write, and those not `wanted` stay as they are.
#pragma once

#include "warp/pixels.h"

INLINE uints word_of(Pixel pixel, int word) {
  uints bits = 0;
  UNROLL
  for (int c = 0; c < CHANNELS; c++) {
    if (c * SAMPLE_BYTES / 4 == word) {
      bits |= (pixel.sample[c] & SAMPLE_MASK) << (c * SAMPLE_BYTES % 4 * 8);
    }
  }
  return bits;
}

#if LANES == 1
#define STORE_SAMPLES(space, pixel, address)                \
  UNROLL                                                    \
  for (int c = 0; c < CHANNELS; c++) {                      \
    ((space sample_bits*)(address))[c] = (pixel).sample[c]; \
  }

// To an address that is a multiple of PIXEL_ALIGNMENT.
#define STORE_ALIGNED(space, pixel, address)                                                 \
  if (PIXEL_ALIGNMENT == SAMPLE_BYTES) {                                                     \
    STORE_SAMPLES(space, pixel, address)                                                     \
  } else if (PIXEL_BYTES == 2) {                                                             \
    *(space ushort*)(address) = word_of(pixel, 0);                                           \
  } else if (PIXEL_BYTES == 4) {                                                             \
    *(space uint*)(address) = word_of(pixel, 0);                                             \
  } else if (PIXEL_BYTES == 8) {                                                             \
    *(space uint2*)(address) = (uint2)(word_of(pixel, 0), word_of(pixel, 1));                \
  } else {                                                                                   \
    *(space uint4*)(address) =                                                               \
        (uint4)(word_of(pixel, 0), word_of(pixel, 1), word_of(pixel, 2), word_of(pixel, 3)); \
  }

INLINE void store_pixels(Pixel pixel, int count, int wanted, global uchar* address, Layout layout) {
  if (wanted && aligns_to(layout, PIXEL_ALIGNMENT)) {
    STORE_ALIGNED(global, pixel, address)
  } else if (wanted) {
    STORE_SAMPLES(global, pixel, address)
  }
}
#else
typedef struct __attribute__((packed)) {
  uint bits;
} LooseWord;

INLINE void store_pixels(Pixel pixel, int count, ints wanted, global uchar* address,
                         Layout layout) {
  // A pixel's last word may reach into the next pixels, which this work-item writes afterwards.
  const int overhang = (PIXEL_WORDS * 4 - 1) / PIXEL_BYTES;
  if (count >= LANES + overhang && all(wanted)) {
    uint words[PIXEL_WORDS][LANES];
    UNROLL
    for (int word = 0; word < PIXEL_WORDS; word++) {
      store_lanes(word_of(pixel, word), words[word]);
    }
    UNROLL
    for (int i = 0; i < LANES * PIXEL_WORDS; i++) {
      global uchar* start = address + i / PIXEL_WORDS * PIXEL_BYTES;
      ((global LooseWord*)start)[i % PIXEL_WORDS].bits = words[i % PIXEL_WORDS][i / PIXEL_WORDS];
    }
    return;
  }
  int wanted_lanes[LANES];
  store_lanes(wanted, wanted_lanes);
  UNROLL
  for (int c = 0; c < CHANNELS; c++) {
    uint samples[LANES];
    store_lanes(pixel.sample[c], samples);
    for (int lane = 0; lane < min(count, LANES); lane++) {
      if (wanted_lanes[lane]) {
        ((global sample_bits*)address)[lane * CHANNELS + c] = samples[lane];
      }
    }
  }
}
#endif
