// The warpgroups that empty the buffers. Each sums a patch, in strips of 64 pixels.
#pragma once

#include "net/convolution/hopper/loaders.h"
#include "net/convolution/hopper/products.h"
#include "net/convolution/hopper/results.h"
#include "net/convolution/operands.h"

#define MULTIPLIERS (TEAMS_DOWN * TEAMS_ACROSS * SLICES * 128)
#define STAGE_STEPS (WINDOW_TAPS * STEPS)
#define EXCHANGE_QUADS (SLICES > 1 ? MULTIPLIERS * OWN_SUMS / 8 : 0)

// Steps whose products start together. Their pixels wait in registers while the batch before runs.
#define BATCH \
  (IS_CROWDED ? 1 : (HALF && STRIPS * OWN_SUMS <= 32 ? 6 : (HALF || OWN_SUMS < 64 ? 3 : 2)))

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

#if SLICES == 2
// Two warpgroups have each summed half of the inputs. Each goes on with half of the channels.
INLINE void join_slices(float* sums, local float4* exchange, uint item) {
  const bool second = item >= 128;
  meet(2, MULTIPLIERS);
  UNROLL
  for (int i = 0; i < OWN_SUMS / 2; i += 4) {
    const float4 low = vload4(0, sums + i);
    const float4 high = vload4(0, sums + OWN_SUMS / 2 + i);
    exchange[i / 4 * MULTIPLIERS + item] = second ? low : high;
    vstore4(second ? high : low, 0, sums + i);
  }
  meet(2, MULTIPLIERS);
  UNROLL
  for (int i = 0; i < OWN_SUMS / 2; i += 4) {
    vstore4(vload4(0, sums + i) + exchange[i / 4 * MULTIPLIERS + (item ^ 128)], 0, sums + i);
  }
}
#endif

INLINE void make_tile(Walk* walk, global element* arena, local uint4* memory, uint warp,
                      uint lane) {
  const Tiling tiling = walk->layer->tiling;
  const int team = warp / 4;
  const int first_pixel = team % TEAMS_DOWN * PATCH_PIXELS + warp % 4 * 16;
  const int first_channel = team / TEAMS_DOWN % TEAMS_ACROSS * PATCH_CHANNELS;
  const int slice = team / (TEAMS_DOWN * TEAMS_ACROSS) % SLICES;
  const int first_quad = 2 * STEPS * slice;
  Patch patch = {{{0}}};
  Rows rows;
  UNROLL
  for (int strip = 0; strip < STRIPS; strip++) {
    patch.inputs[strip] =
        first_tap_of(tiling, first_pixel + 64 * strip + lane % 16) + first_quad + lane / 16;
  }
  // Where there are registers to spare, this is out of the way before the input comes.
  if (!IS_CROWDED) {
    rows = rows_of(walk, first_pixel + lane / 4);
  }
#pragma unroll 1
  for (int stage = stages_of(tiling); stage > 0; stage--) {
    local const uint4* buffer = memory + agreed(walk->buffer) * BUFFER_QUADS;
    await_phase(walk->board->filled + walk->buffer, walk->parity);
    multiply(&patch, tiling, buffer + WEIGHT_QUADS,
             describe_weights(buffer + first_quad * PARTS * PLANE_QUADS + first_channel,
                              PARTS * PLANE_QUADS));
    if (lane == 0) {
      arrive(walk->board->emptied + walk->buffer);
    }
    next_buffer(walk);
  }
#if SLICES == 2
  join_slices(patch.sums[0], (local float4*)(memory + LOCAL_QUADS), warp * 32 + lane);
#endif
  if (IS_CROWDED) {
    rows = rows_of(walk, first_pixel + lane / 4);
  }
  finish_patch(arena, walk, patch.sums, &rows,
               first_channel + slice * PATCH_CHANNELS / SLICES + lane % 4 * 8, lane);
  if (layer_number(walk) + 1 < walk->layers) {
    meet(2, MULTIPLIERS);
    if (warp == 0 && lane == 0) {
      count_up(walk->counters + FINISHED);
    }
  }
}
