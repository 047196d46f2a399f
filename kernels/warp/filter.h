// Interpolation among TAPS x TAPS pixels: nearest for 1, linear for 2 and cubic for 4.
#pragma once

#include "warp/pixels.h"

// The taps of one row lie side by side in memory, and are loaded as a run of words.
#define RUN_BYTES (TAPS * PIXEL_BYTES)
#define RUN_WORDS ((RUN_BYTES + 3) / 4)
// How many taps come before the pixel that a position is in.
#define TAPS_BEFORE (TAPS == 4 ? 1 : 0)

typedef struct {
  uints run[TAPS][RUN_WORDS];
} Taps;

INLINE uint shift_pair(uint low, uint high, uint bytes) {
#if SCHEDULE_NVIDIA
  uint shifted;
  asm("shf.r.wrap.b32 %0, %1, %2, %3;" : "=r"(shifted) : "r"(low), "r"(high), "r"(bytes * 8));
  return shifted;
#else
  return (uint)(upsample(high, low) >> (bytes % 4 * 8));
#endif
}

// Reads `size` bytes that start `skew` bytes into aligned words, and no word past their end.
#define LOAD_SKEWED(words, skew, size, destination)                 \
  do {                                                              \
    uint low = (words)[0];                                          \
    UNROLL                                                          \
    for (int w = 0; w < ((size) + 3) / 4; w++) {                    \
      const bool needed = 4 * (w + 1) < (size) + (int)((skew) % 4); \
      const uint high = needed ? (words)[w + 1] : 0;                \
      (destination)[w] = shift_pair(low, high, skew);               \
      low = high;                                                   \
    }                                                               \
  } while (0)

// The same for a run whose pixels are aligned to whole words, or more.
#define LOAD_ALIGNED(space, start, run)                            \
  UNROLL                                                           \
  for (int part = 0; part < RUN_BYTES / PIXEL_ALIGNMENT; part++) { \
    if (PIXEL_ALIGNMENT == 16) {                                   \
      vstore4(((space const uint4*)(start))[part], part, run);     \
    } else if (PIXEL_ALIGNMENT == 8) {                             \
      vstore2(((space const uint2*)(start))[part], part, run);     \
    } else {                                                       \
      (run)[part] = ((space const uint*)(start))[part];            \
    }                                                              \
  }

// Cubic is Keys' kernel with A = -0.75, as in OpenCV. The weights add up to `unit`.
INLINE void tap_weights(floats fraction, float unit, floats* weights) {
#if TAPS == 2
  weights[1] = fraction * unit;
  weights[0] = unit - weights[1];
#elif TAPS == 4
  const floats rest = 1.0f - fraction;
  const floats outer = -0.75f * unit * fraction * rest;
  weights[0] = outer * rest;
  weights[3] = outer * fraction;
  weights[1] = (1.25f * unit * fraction - 2.25f * unit) * (fraction * fraction) + unit;
  weights[2] = unit - outer - weights[1];
#endif
}

#if SCHEDULE_NVIDIA && SAMPLE_BYTES == 1 && TAPS > 1
// NVIDIA multiplies two bytes by two 16-bit weights in one instruction, with nothing to convert.
// Its sums start from ROW_BIAS's bits, which makes them floats that are too large by that much.
// They stay between 2^23 and 2^24, where a float's bits count in ones, even when cubic overshoots.
#define ROW_UNIT 16384.0f
#define ROW_BIAS 0x1.4p23f

INLINE uint pick_bytes(uint low, uint high, uint selectors) {
  uint picked;
  asm("prmt.b32 %0, %1, %2, %3;" : "=r"(picked) : "r"(low), "r"(high), "r"(selectors));
  return picked;
}

INLINE void filter_row(const uint* run, const float* weights, float* sums) {
  UNROLL
  for (int c = 0; c < CHANNELS; c++) {
    int sum = as_int(ROW_BIAS);
    UNROLL
    for (int tap = 0; tap < TAPS; tap += 2) {
      const uint pair =
          pick_bytes(as_uint(weights[tap] + ROUNDER), as_uint(weights[tap + 1] + ROUNDER), 0x5410);
      // Two taps of this channel's pair of channels, channel by channel.
      const int first = tap * CHANNELS + (c & ~1);
      const uint selectors = 0x1010 * CHANNELS + 0x1100 + 0x1111 * (first % 4);
      const uint bytes =
          pick_bytes(run[first / 4], run[min(first / 4 + 1, RUN_WORDS - 1)], selectors & 0x7777);
      if (c % 2 == 0) {
        asm("dp2a.lo.s32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(pair), "r"(bytes));
      } else {
        asm("dp2a.hi.s32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(pair), "r"(bytes));
      }
    }
    sums[c] = as_float(sum);
  }
}
#else
#define ROW_UNIT 1.0f
#define ROW_BIAS 0.0f

INLINE void filter_row(const uints* run, const floats* weights, floats* sums) {
  UNROLL
  for (int c = 0; c < CHANNELS; c++) {
    sums[c] = weights[0] * value_of(sample_in(run, c));
    UNROLL
    for (int tap = 1; tap < TAPS; tap++) {
      sums[c] += weights[tap] * value_of(sample_in(run, tap * CHANNELS + c));
    }
  }
}
#endif

INLINE Pixel interpolate(const Taps* taps, floats fraction_x, floats fraction_y) {
  Pixel pixel;
#if TAPS == 1
  UNROLL
  for (int c = 0; c < CHANNELS; c++) {
    pixel.sample[c] = sample_in(taps->run[0], c);
  }
#else
  floats across[TAPS], down[TAPS], rows[TAPS][CHANNELS];
  tap_weights(fraction_x, ROW_UNIT, across);
  tap_weights(fraction_y, 1 / ROW_UNIT, down);
  UNROLL
  for (int y = 0; y < TAPS; y++) {
    filter_row(taps->run[y], across, rows[y]);
  }
  UNROLL
  for (int c = 0; c < CHANNELS; c++) {
    floats value = -ROW_BIAS / ROW_UNIT;
    UNROLL
    for (int y = 0; y < TAPS; y++) {
      value += down[y] * rows[y][c];
    }
    pixel.sample[c] = bits_of(value, TAPS == 4);
  }
#endif
  return pixel;
}
