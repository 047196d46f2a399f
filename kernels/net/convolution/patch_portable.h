// A team's patch of sums, by plain multiplication. Its work-items form 8 rows of 4, and each has
// every eighth pixel and every fourth channel.
#pragma once

#include "net/convolution/tile.h"

#define OWN_PIXELS (PATCH_PIXELS / 8)
#define OWN_CHANNELS (PATCH_CHANNELS / 4)

typedef struct {
  float sums[OWN_PIXELS][OWN_CHANNELS];
  int inputs[OWN_PIXELS];
} Patch;

INLINE Patch start_patch(Tiling tiling, int first_pixel, int lane) {
  Patch patch = {{{0}}};
  UNROLL
  for (int p = 0; p < OWN_PIXELS; p++) {
    patch.inputs[p] = first_tap_of(tiling, first_pixel + lane / 4 + 8 * p);
  }
  return patch;
}

INLINE float4 four_of(local const uint4* quad, int part) {
#if HALF
  const uint2 bits = ((local const uint2*)quad)[part];
  return vload_half4(0, (const half*)&bits);
#else
  return as_float4(*quad);
#endif
}

// Adds one stage. The pointers are to the team's first quad and first channel.
INLINE void multiply(Patch* patch, Tiling tiling, local const uint4* inputs,
                     local const uint4* weights, int lane) {
#pragma unroll 1
  for (int step = 0; step < WINDOW_TAPS * 2 * STEPS; step++) {
    const int tap = step / (2 * STEPS);
    const int quad = step % (2 * STEPS);
    local const uint4* input =
        inputs + tap_offset(tiling, tap / WINDOW_COLUMNS, tap % WINDOW_COLUMNS) + quad;
    local const uint4* weight = weights + quad * QUAD_PITCH + tap * BLOCK + lane % 4;
    UNROLL
    for (int part = 0; part < (HALF ? 2 : 1); part++) {
      float4 w[OWN_CHANNELS];
      UNROLL
      for (int c = 0; c < OWN_CHANNELS; c++) {
        w[c] = four_of(weight + weight_offset(4 * c), part);
      }
      UNROLL
      for (int p = 0; p < OWN_PIXELS; p++) {
        const float4 x = four_of(input + patch->inputs[p], part);
        UNROLL
        for (int c = 0; c < OWN_CHANNELS; c++) {
          patch->sums[p][c] = mad(
              x.w, w[c].w, mad(x.z, w[c].z, mad(x.y, w[c].y, mad(x.x, w[c].x, patch->sums[p][c]))));
        }
      }
    }
  }
}

INLINE void put_sums(const Patch* patch, local float* corner, int lane, bool adding) {
  UNROLL
  for (int p = 0; p < OWN_PIXELS; p++) {
    UNROLL
    for (int c = 0; c < OWN_CHANNELS; c++) {
      local float* sum = corner + (lane / 4 + 8 * p) * SUM_PITCH + lane % 4 + 4 * c;
      *sum = adding ? *sum + patch->sums[p][c] : patch->sums[p][c];
    }
  }
}
