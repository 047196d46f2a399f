// Pixels of CHANNELS samples of SAMPLE_BYTES each, held as the bits that memory has for them.
#pragma once

#include "common/image.h"
#include "common/lanes.h"

#ifndef __ENDIAN_LITTLE__
#error Samples are taken out of words in little-endian order
#endif

#define PIXEL_BYTES (CHANNELS * SAMPLE_BYTES)
#define PIXEL_WORDS ((PIXEL_BYTES + 3) / 4)
#define SAMPLE_MASK (0xffffffffu >> (32 - 8 * SAMPLE_BYTES))

#if SAMPLE_BYTES == 1
typedef uchar sample_bits;
#elif SAMPLE_BYTES == 2
typedef ushort sample_bits;
#else
typedef uint sample_bits;
#endif

// Adding this to a small float leaves the nearest whole number in its low bits.
#define ROUNDER 12582912.0f

// A pixel for each lane. Bits above a sample's own are undefined.
typedef struct {
  uints sample[CHANNELS];
} Pixel;

INLINE uint load_sample(global const uchar* address) { return *(global const sample_bits*)address; }

// The bits of one of the samples that lie side by side in some words.
INLINE uints sample_in(const uints* words, int index) {
  return words[index * SAMPLE_BYTES / 4] >> (index * SAMPLE_BYTES % 4 * 8) & SAMPLE_MASK;
}

INLINE floats value_of(uints bits) {
#if SAMPLE_BYTES == 4
  return as_floats(bits);
#elif LANES == 1
  // A GPU converts at a quarter of the rate at which it adds.
  return as_float(bits | as_uint(ROUNDER)) - ROUNDER;
#else
  return convert_floats(as_ints(bits));
#endif
}

// Whole samples are rounded, and saturated if the filter may overshoot.
INLINE uints bits_of(floats value, bool may_overshoot) {
#if SAMPLE_BYTES == 4
  return as_uints(value);
#else
  return as_uints((may_overshoot ? smaller(larger(value, 0.0f), SAMPLE_MASK) : value) + ROUNDER);
#endif
}

// The largest power of two in a pixel's size, which is what dense rows align pixels to.
#define PIXEL_ALIGNMENT (PIXEL_BYTES & -PIXEL_BYTES)

INLINE bool aligns_to(Layout layout, int bytes) {
  return ((layout.offset | layout.stride) & (bytes - 1)) == 0;
}
