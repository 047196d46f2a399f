// The warpgroups that empty the buffers. Each sums a patch, in strips of 64 pixels.
#pragma once

#include "net/convolution/hopper/loaders.h"
#include "net/convolution/hopper/products.h"
#include "net/convolution/operands.h"

#define MULTIPLIERS (TEAMS_DOWN * TEAMS_ACROSS * 128)
#define STRIPS (PATCH_PIXELS / 64)
#define STAGE_STEPS (WINDOW_TAPS * STEPS)
#define OWN_VECTORS (PATCH_CHANNELS / 32)

// Steps whose products start together. Their pixels wait in registers while the batch before runs.
#define BATCH \
  (STRIPS * OWN_SUMS >= 128 ? 1 : (HALF && OWN_SUMS == 16 ? 6 : (HALF || OWN_SUMS < 64 ? 3 : 2)))

typedef struct {
  float sums[STRIPS][OWN_SUMS];
  int inputs[STRIPS];
} Patch;

INLINE Operand pixels_for(local const uint4* inputs, Tiling tiling, int step) {
  const int tap = step / STEPS;
  inputs += tap_offset(tiling, tap / WINDOW_COLUMNS, tap % WINDOW_COLUMNS) + 2 * (step % STEPS);
  return operand_of(load_matrices(inputs), false);
}

INLINE uint weights_for(int step, int part) {
  return (2 * (step % STEPS) * PARTS + part) * PLANE_QUADS + step / STEPS * TILE_CHANNELS;
}

#define FOR_BATCH(i, first)       \
  UNROLL                          \
  for (int i = 0; i < BATCH; i++) \
    if ((first) + i < STAGE_STEPS)

#if HALF
INLINE void multiply(Patch* patch, Tiling tiling, local const uint4* inputs, ulong weights) {
  UNROLL
  for (int first = 0; first < STAGE_STEPS; first += BATCH) {
    UNROLL
    for (int strip = 0; strip < STRIPS; strip++) {
      Operand x[BATCH];
      FOR_BATCH(i, first) { x[i] = pixels_for(inputs + patch->inputs[strip], tiling, first + i); }
      start_products();
      FOR_BATCH(i, first) {
        add_f16(patch->sums[strip], x[i], weights + weights_for(first + i, 0));
      }
      end_products();
      await_products(1);
    }
  }
  await_products(0);
  UNROLL
  for (int strip = 0; strip < STRIPS; strip++) {
    hold(patch->sums[strip]);
  }
}
#else
INLINE void collect(float* batch_sums, float* sums) {
  await_products(0);
  hold(batch_sums);
  UNROLL
  for (int i = 0; i < OWN_SUMS; i++) {
    sums[i] += batch_sums[i];
  }
}

// Tensor cores round sums towards zero, which would add up to a bias, so they keep one batch's.
INLINE void multiply(Patch* patch, Tiling tiling, local const uint4* inputs, ulong weights) {
  float batch_sums[OWN_SUMS];
  UNROLL
  for (int first = 0; first < STAGE_STEPS; first += BATCH) {
    UNROLL
    for (int strip = 0; strip < STRIPS; strip++) {
      Operand x[BATCH];
      FOR_BATCH(i, first) { x[i] = pixels_for(inputs + patch->inputs[strip], tiling, first + i); }
      if (first + strip > 0) {
        collect(batch_sums, patch->sums[(strip + STRIPS - 1) % STRIPS]);
      }
      start_products();
      set_bf16(batch_sums, x[0].pairs, weights + weights_for(first, 1));
      FOR_BATCH(i, first) {
        if (i > 0) {
          add_bf16(batch_sums, x[i].pairs, weights + weights_for(first + i, 1));
        }
      }
      FOR_BATCH(i, first) { add_tf32(batch_sums, x[i].heads, weights + weights_for(first + i, 0)); }
      end_products();
    }
  }
  collect(batch_sums, patch->sums[STRIPS - 1]);
}
#endif

// WeightOrder.java shuffles the channels so that these are eight in a row.
INLINE float8 vector_of(const float* sums, int vector, int row) {
  const float* own = sums + 16 * vector + 2 * row;
  return (float8)(own[0], own[1], own[4], own[5], own[8], own[9], own[12], own[13]);
}

INLINE void add_to_vector(float* sums, int vector, int row, float8 terms) {
  const float each[8] = {terms.s0, terms.s1, terms.s2, terms.s3,
                         terms.s4, terms.s5, terms.s6, terms.s7};
  UNROLL
  for (int i = 0; i < 8; i++) {
    sums[16 * vector + 2 * row + i / 2 * 4 + i % 2] += each[i];
  }
}

// What finishing a work-item's first vector reads from the table.
typedef struct {
  Ending ending;
  float8 biases, slopes;
} Constants;

INLINE void load_vectors(Constants* constants, const Walk* walk, int channel) {
  constants->biases = *(global const float8*)(biases_of(walk) + channel);
  constants->slopes = *(global const float8*)(slopes_of(walk) + channel);
}

INLINE Constants constants_of(const Walk* walk, int channel) {
  Constants constants = {*ending_of(walk)};
  load_vectors(&constants, walk, channel);
#if RECTIFIES
  // This leaves out the other functions' code. For no activation, the slopes are 1.
  const bool is_relu = constants.ending.activation.kind == ACTIVATION_RELU;
  constants.ending.activation.kind = is_relu ? ACTIVATION_RELU : ACTIVATION_PRELU;
#endif
  return constants;
}

// All before the first store, which each later load would have to wait for. What lies outside the
// image is never stored, so any values will do for it.
INLINE void add_residual(Patch* patch, global const element* arena, Slot residual,
                         const int* pixels, int channel) {
  UNROLL
  for (int v = 0; v < OWN_VECTORS; v++, channel += 32) {
    UNROLL
    for (int row = 0; row < 2 * STRIPS; row++) {
      const int index =
          index_in(residual, max(pixels[row], 0), channel < residual.channels ? channel : 0);
      add_to_vector(patch->sums[row / 2], v, row % 2, load8(arena + index));
    }
  }
}

INLINE void finish_patch(global element* arena, const Walk* walk, Patch* patch, Constants constants,
                         int first_pixel, int channel) {
  int pixels[2 * STRIPS];
  UNROLL
  for (int row = 0; row < 2 * STRIPS; row++) {
    pixels[row] =
        output_pixel(walk->layer->tiling, walk->origin, first_pixel + row / 2 * 64 + row % 2 * 8);
  }
  if (constants.ending.residual.channels > 0) {
    add_residual(patch, arena, constants.ending.residual, pixels, channel);
  }
  constants.ending.residual.channels = 0;
  UNROLL
  for (int v = 0; v < OWN_VECTORS; v++, channel += 32) {
    if (v > 0) {
      load_vectors(&constants, walk, channel);
    }
    UNROLL
    for (int row = 0; row < 2 * STRIPS; row++) {
      if (pixels[row] >= 0 && channel < constants.ending.output.channels) {
        finish(arena, constants.ending,
               vector_of(patch->sums[row / 2], v, row % 2) + constants.biases, constants.slopes,
               pixels[row], channel);
      }
    }
  }
}

INLINE void make_tile(Walk* walk, global element* arena, local const uint4* memory, uint warp,
                      uint lane) {
  const Tiling tiling = walk->layer->tiling;
  const int first_pixel = warp / 4 % TEAMS_DOWN * PATCH_PIXELS + warp % 4 * 16;
  const int first_channel = TEAMS_ACROSS > 1 ? warp / 4 / TEAMS_DOWN * PATCH_CHANNELS : 0;
  const int channel = walk->origin.first_channel + first_channel + lane % 4 * 8;
  Patch patch = {{{0}}};
  UNROLL
  for (int strip = 0; strip < STRIPS; strip++) {
    patch.inputs[strip] = first_tap_of(tiling, first_pixel + 64 * strip + lane % 16) + lane / 16;
  }
  // Where there are registers to spare, these loads are out of the way before the input comes.
#if PATCH_CHANNELS == 32
  const Constants constants = constants_of(walk, channel);
#endif
#pragma unroll 1
  for (int stage = stages_of(tiling); stage > 0; stage--) {
    local const uint4* buffer = memory + agreed(walk->buffer) * BUFFER_QUADS;
    await_phase(walk->board->filled + walk->buffer, walk->parity);
    multiply(&patch, tiling, buffer + WEIGHT_QUADS,
             describe_weights(buffer + first_channel, PARTS * PLANE_QUADS));
    if (lane == 0) {
      arrive(walk->board->emptied + walk->buffer);
    }
    next_buffer(walk);
  }
#if PATCH_CHANNELS != 32
  const Constants constants = constants_of(walk, channel);
#endif
  finish_patch(arena, walk, &patch, constants, first_pixel + lane / 4, channel);
  if (layer_number(walk) + 1 < walk->layers) {
    meet(2, MULTIPLIERS);
    if (warp == 0 && lane == 0) {
      count_up(walk->counters + FINISHED);
    }
  }
}
