// A team's patch of sums, on NVIDIA's tensor cores, in fragments of 16 pixels and 8 channels.
#pragma once

#include "net/convolution/operands.h"
#include "net/convolution/tile.h"

#define FRAGMENTS_DOWN (PATCH_PIXELS / 16)
#define FRAGMENTS_ACROSS (PATCH_CHANNELS / 8)

typedef struct {
  float4 sums[FRAGMENTS_DOWN][FRAGMENTS_ACROSS];
  int inputs[FRAGMENTS_DOWN];
} Patch;

INLINE Patch start_patch(Tiling tiling, int first_pixel, int lane) {
  Patch patch = {{{0}}};
  UNROLL
  for (int p = 0; p < FRAGMENTS_DOWN; p++) {
    patch.inputs[p] = first_tap_of(tiling, first_pixel + 16 * p + lane % 16) + lane / 16;
  }
  return patch;
}

#define DEFINE_PRODUCT(name, shape, type)                                          \
  INLINE float4 name(uint4 x, uint2 w, float4 sums) {                              \
    float a = sums.x, b = sums.y, c = sums.z, d = sums.w;                          \
    asm volatile("mma.sync.aligned." shape ".row.col.f32." type "." type           \
                 ".f32 "                                                           \
                 "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};" \
                 : "+f"(a), "+f"(b), "+f"(c), "+f"(d)                              \
                 : "r"(x.x), "r"(x.y), "r"(x.z), "r"(x.w), "r"(w.x), "r"(w.y));    \
    return (float4)(a, b, c, d);                                                   \
  }

#if HALF
DEFINE_PRODUCT(add_f16, "m16n8k16", "f16")

INLINE void add_products(Operand x, Operand w, float4* sums) {
  sums[0] = add_f16(x, w.lo, sums[0]);
  sums[1] = add_f16(x, w.hi, sums[1]);
}
#else
DEFINE_PRODUCT(add_tf32, "m16n8k8", "tf32")
DEFINE_PRODUCT(add_bf16, "m16n8k16", "bf16")

// Tensor cores round sums towards zero, which would add up to a bias, so they keep none for long.
INLINE void add_products(Operand x, Operand w, float4* sums) {
  sums[0] += add_tf32(x.heads, w.heads.lo, add_bf16(x.pairs, w.pairs.lo, 0.0f));
  sums[1] += add_tf32(x.heads, w.heads.hi, add_bf16(x.pairs, w.pairs.hi, 0.0f));
}
#endif

// Adds one stage. The pointers are to the team's first quad and first channel.
INLINE void multiply(Patch* patch, Tiling tiling, local const uint4* inputs,
                     local const uint4* weights, int lane) {
  weights += lane % 8 + lane / 16 * 8 + lane / 8 % 2 * QUAD_PITCH;
  // A large window's code would not fit the instruction cache.
#if WINDOW_TAPS > (HALF ? 25 : 3)
#pragma unroll 1
#else
  UNROLL
#endif
  for (int row = 0; row < WINDOW_ROWS; row++) {
    UNROLL
    for (int step = 0; step < WINDOW_COLUMNS * STEPS; step++) {
      const int column = step / STEPS;
      const int quad = 2 * (step % STEPS);
      local const uint4* input = inputs + tap_offset(tiling, row, column) + quad;
      local const uint4* weight =
          weights + quad * QUAD_PITCH + (row * WINDOW_COLUMNS + column) * BLOCK;
      Operand w[FRAGMENTS_ACROSS / 2];
      UNROLL
      for (int c = 0; c < FRAGMENTS_ACROSS / 2; c++) {
        w[c] = operand_of(load_matrices(weight + weight_offset(16 * c)), true);
      }
      UNROLL
      for (int p = 0; p < FRAGMENTS_DOWN; p++) {
        const Operand x = operand_of(load_matrices(input + patch->inputs[p]), false);
        UNROLL
        for (int c = 0; c < FRAGMENTS_ACROSS / 2; c++) {
          add_products(x, w[c], &patch->sums[p][2 * c]);
        }
      }
    }
  }
}

INLINE void put_sums(const Patch* patch, local float* corner, int lane, bool adding) {
  UNROLL
  for (int p = 0; p < 2 * FRAGMENTS_DOWN; p++) {
    UNROLL
    for (int c = 0; c < FRAGMENTS_ACROSS; c++) {
      local float2* sum =
          (local float2*)(corner + (8 * p + lane / 4) * SUM_PITCH + 8 * c) + lane % 4;
      const float2 own = p % 2 == 0 ? patch->sums[p / 2][c].lo : patch->sums[p / 2][c].hi;
      *sum = adding ? *sum + own : own;
    }
  }
}
