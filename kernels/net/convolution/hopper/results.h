// The steps of `finish` in ending.h, each taken for a block of results at once. The tensor cores
// stand idle meanwhile, so a step that a layer lacks must cost one branch, and all loads precede
// the stores, which they would otherwise wait for.
#pragma once

#include "net/convolution/hopper/layers.h"
#include "net/convolution/hopper/products.h"

// A work-item has two pixels of each strip, and of those so many vectors of 8 channels, 32 apart.
#define VECTORS (PATCH_CHANNELS / SLICES / 32)

// A block is all of those, or one strip's where registers are short.
#define IS_CROWDED (STRIPS * OWN_SUMS >= 128)
#define ROWS (IS_CROWDED ? 2 : 2 * STRIPS)

#define FOR_UP_TO(i, end) \
  UNROLL                  \
  for (int i = 0; i < (end); i++)
#define FOR_EACH(row, v) FOR_UP_TO(row, ROWS) FOR_UP_TO(v, VECTORS)

// What output_pixel gives for each row.
typedef struct {
  int pixels[2 * STRIPS];
} Rows;

typedef float8 Results[ROWS][VECTORS];

INLINE Rows rows_of(const Walk* walk, int first_pixel) {
  Rows rows;
  UNROLL
  for (int row = 0; row < 2 * STRIPS; row++) {
    rows.pixels[row] =
        output_pixel(walk->layer->tiling, walk->origin, first_pixel + row / 2 * 64 + row % 2 * 8);
  }
  return rows;
}

// WeightOrder.java shuffles the channels so that these are eight in a row.
INLINE float8 vector_of(const float* sums, int vector, int row) {
  const float* own = sums + 16 * vector + 2 * row;
  return (float8)(own[0], own[1], own[4], own[5], own[8], own[9], own[12], own[13]);
}

// What lies outside the image is never stored, so any values will do for it.
INLINE void add_residual(Results results, global const element* arena, Slot residual,
                         const int* pixels, int channel) {
  if (residual.channels > 0) {
    FOR_EACH(row, v) {
      const int own = channel + 32 * v < residual.channels ? channel + 32 * v : 0;
      results[row][v] += load8(arena + index_in(residual, max(pixels[row], 0), own));
    }
  }
}

INLINE void activate_all(Results results, Activation activation, local const float8* slopes) {
  FOR_EACH(row, v) { results[row][v] = activate8(activation, results[row][v], slopes[4 * v]); }
}

// A pixel's neighbour below is in the next row, and the one beside it four lanes on.
INLINE void pool_all(Results results, uint lane) {
  FOR_EACH(row, v) {
    if (row % 2 == 0) {
      float beside[8];
      const float8 own = larger(results[row][v], results[row + 1][v]);
      vstore8(own, 0, beside);
      UNROLL
      for (int i = 0; i < 8; i++) {
        beside[i] = as_float(from_lane(as_int(beside[i]), lane ^ 4));
      }
      results[row][v] = larger(own, vload8(0, beside));
    }
  }
}

INLINE void store_all(Results results, global element* arena, Slot output, const int* pixels,
                      int channel) {
  const int channels_left = output.channels - channel;
  if (output.channels % 8 != 0) {
    FOR_EACH(row, v) {
      results[row][v] = LANE_NUMBERS < channels_left - 32 * v ? results[row][v] : 0.0f;
    }
  }
  FOR_EACH(row, v) {
    global element* first = arena + index_in(output, pixels[row], channel);
    if (pixels[row] >= 0 && 32 * v < channels_left) {
      store8(results[row][v], first + 32 * v);
    }
  }
}

// `own_channel` is the block's first within the tile.
INLINE void finish_block(global element* arena, const Walk* walk, Results results,
                         const int* pixels, uint own_channel, uint lane) {
  local const Constants* constants = constants_of(walk);
  local const Ending* ending = &constants->ending;
  local const float8* slopes = constants->slopes + own_channel / 8;
  const int channel = walk->origin.first_channel + own_channel;
  FOR_EACH(row, v) { results[row][v] += constants->biases[own_channel / 8 + 4 * v]; }
  add_residual(results, arena, ending->residual, pixels, channel);
  if (ending->activation.kind == ACTIVATION_RELU) {
    activate_all(results, (Activation){ACTIVATION_RELU}, slopes);
  } else if (ending->activation.kind == ACTIVATION_PRELU) {
    activate_all(results, (Activation){ACTIVATION_PRELU}, slopes);
  } else if (!RECTIFIES) {
    activate_all(results, ending->activation, slopes);
  }
  add_residual(results, arena, ending->late_residual, pixels, channel);
  if (walk->layer->tiling.pools) {
    pool_all(results, lane);
  }
  store_all(results, arena, ending->output, pixels, channel);
}

INLINE void finish_patch(global element* arena, const Walk* walk, float sums[STRIPS][OWN_SUMS],
                         const Rows* rows, uint own_channel, uint lane) {
  UNROLL
  for (int first_row = 0; first_row < 2 * STRIPS; first_row += ROWS) {
    Results results;
    FOR_EACH(row, v) { results[row][v] = vector_of(sums[(first_row + row) / 2], v, row % 2); }
    finish_block(arena, walk, results, rows->pixels + first_row, own_channel, lane);
  }
}
