// Writes a pixel from each lane, with as few stores as its alignment allows.
#pragma once

#include "warp/pixels.h"
#include "warp/vectors.h"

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

INLINE void store_pixel(Pixel pixel, global uchar* address, Layout layout) {
  if (aligns_to(layout, PIXEL_ALIGNMENT)) {
    STORE_ALIGNED(global, pixel, address)
  } else {
    STORE_SAMPLES(global, pixel, address)
  }
}
#else
typedef LOOSE(WITH_LANES(ushort)) LooseHalves;

// Writes every lane's pixel, and nothing else.
INLINE void store_vector(Pixel pixel, global uchar* address) {
#if CHANNELS == 1
  ((global LooseSamples*)address)->value = convert_samples(pixel.sample[0]);
#elif PIXEL_BYTES == 2
  ((global LooseHalves*)address)->value = WITH_LANES(convert_ushort)(word_of(pixel, 0));
#elif PIXEL_BYTES == 3
  const Lanes words = {word_of(pixel, 0)};
  UNROLL
  for (int i = 0; i < LANES / 4; i++) {
    // The last four bytes are spare, and the next store replaces them.
    const uchar16 dense = words.quad[i].s01245689acdeffff;
    if (i < LANES / 4 - 1) {
      ((global LooseQuad*)(address + 12 * i))->value = dense;
    } else {
      ((global LoosePair*)(address + 12 * i))->value = as_uint4(dense).lo;
      ((global LooseWord*)(address + 12 * i + 8))->value = as_uint4(dense).z;
    }
  }
#elif PIXEL_BYTES == 4
  ((global LooseWords*)address)->value = word_of(pixel, 0);
#elif PIXEL_BYTES == 16
  uints words[4] = {word_of(pixel, 0), word_of(pixel, 1), word_of(pixel, 2), word_of(pixel, 3)};
  transpose(words, 4, words);
  UNROLL
  for (int lane = 0; lane < LANES; lane++) {
    const Lanes pixels = {words[lane % 4]};
    ((global LooseQuad*)address)[lane].value = pixels.quad[lane / 4];
  }
#else
  Lanes words[PIXEL_WORDS];
  UNROLL
  for (int word = 0; word < PIXEL_WORDS; word++) {
    words[word].all = word_of(pixel, word);
  }
  UNROLL
  for (int i = 0; i < LANES * PIXEL_WORDS; i++) {
    const int word = i % PIXEL_WORDS;
    global uchar* start = address + i / PIXEL_WORDS * PIXEL_BYTES + 4 * word;
    if (4 * word + 4 <= PIXEL_BYTES) {
      ((global LooseWord*)start)->value = words[word].lane[i / PIXEL_WORDS];
    } else {
      *(global ushort*)start = words[word].lane[i / PIXEL_WORDS];
    }
  }
#endif
}

// Of the first `count` lanes, writes those that are wanted.
INLINE void store_pixels(Pixel pixel, int count, ints wanted, global uchar* address) {
  const Lanes stored = {as_uints(wanted & (LANE_NUMBERS < count))};
  if (in_every_lane(as_ints(stored.all))) {
    store_vector(pixel, address);
    return;
  }
  UNROLL
  for (int c = 0; c < CHANNELS; c++) {
    const Lanes bits = {pixel.sample[c]};
    for (int lane = 0; lane < min(count, LANES); lane++) {
      if (stored.lane[lane]) {
        ((global sample_bits*)address)[lane * CHANNELS + c] = bits.lane[lane];
      }
    }
  }
}
#endif
