// The warps that fill the buffers: one for weights, which depend on nothing and so run ahead into
// the next layer, and three for the input.
#pragma once

#include "common/async_copy.h"
#include "net/convolution/hopper/layers.h"

#define INPUT_LOADERS 96
#define PASS_CELLS (INPUT_LOADERS / STAGE_QUADS)
#define PASSES ((MOST_CELLS + PASS_CELLS - 1) / PASS_CELLS)

// A stage's weights are [quad][part][tap][channel]. A float's parts are those of an Operand.
#define PARTS (HALF ? 1 : 2)
#define PLANE_QUADS (WINDOW_TAPS * TILE_CHANNELS)
#define WEIGHT_QUADS (STAGE_QUADS * PARTS * PLANE_QUADS)
#define CONSTANT_BYTES (sizeof(Ending) + 2 * TILE_CHANNELS * sizeof(float))

INLINE void load_constants(const Walk* walk, local Signal* filled) {
  local Constants* constants = constants_of(walk);
  start_bulk_copy(&constants->ending, entry_of(walk), sizeof(Ending), filled);
  start_bulk_copy(constants->biases, biases_of(walk, walk->origin.first_channel),
                  2 * TILE_CHANNELS * sizeof(float), filled);
}

INLINE void load_weights(Walk* walk, global const uint4* weights, local uint4* memory, uint lane) {
  const int stages = stages_of(walk->layer->tiling);
  const size_t block =
      walk->member * walk->layer->tiling.channel_tiles + walk->origin.first_channel / TILE_CHANNELS;
  weights += block * stages * WEIGHT_QUADS;

  int oldest_buffer = walk->buffer;
  uint oldest_parity = walk->parity;
  for (int left = stages; left > 0; left--, weights += WEIGHT_QUADS) {
    local Signal* filled = walk->board->filled + walk->buffer;
    await_phase(walk->board->emptied + walk->buffer, walk->parity ^ 1);
    if (lane == 0) {
      const bool first = left == stages;
      arrive_and_announce(filled, WEIGHT_QUADS * sizeof(uint4) + (first ? CONSTANT_BYTES : 0));
      start_bulk_copy(memory + walk->buffer * BUFFER_QUADS, weights, WEIGHT_QUADS * sizeof(uint4),
                      filled);
      if (first) {
        load_constants(walk, filled);
      }
    }
    meet_warp();
    if (left == BUFFERS) {
      oldest_buffer = walk->buffer;
      oldest_parity = walk->parity;
    }
    next_buffer(walk);
  }
  // Drawn any sooner, the next ticket might be one of this layer's that an idle group could have.
  if (walk->layers > 1) {
    await_phase(walk->board->filled + oldest_buffer, oldest_parity);
    if (lane == 0) {
      draw_ticket(walk);
    }
    meet_warp();
  }
}

INLINE int2 source_of(const Walk* walk, int quad) {
  return quad < walk->layer->tiling.quads ? sources_of(walk)[quad] : 0;
}

// `finished` is how many tiles these warps know to be so.
INLINE void load_inputs(Walk* walk, global const uint4* arena, local uint4* memory, uint loader,
                        int* finished) {
  const Tiling tiling = walk->layer->tiling;
  const uint quad = loader % STAGE_QUADS;
  const int first_cell = loader / STAGE_QUADS;
  const int cells_left = tiling.y.cells * tiling.x.cells - first_cell;
  for (int2 window = 0; window.y < tiling.y.windows;
       window = window.x + 1 < tiling.x.windows ? window + (int2)(1, 0) : (int2)(0, window.y + 1)) {
    // A warp holds the sources of 32 quads and of the next 32, since a load outlasts a stage.
    int2 sources = source_of(walk, loader % 32);
    int2 next_sources = source_of(walk, loader % 32 + 32);
    int pixels[PASSES];
    UNROLL
    for (int pass = 0; pass < PASSES; pass++) {
      pixels[pass] = input_pixel(tiling, walk->origin, window, first_cell + pass * PASS_CELLS);
    }
    if (*finished < walk->layer_start) {
      if (loader == 0) {
        await_count(walk->counters + FINISHED, walk->layer_start);
      }
      meet(1, INPUT_LOADERS);
      *finished = walk->layer_start;
    }
    for (int first = 0; first < tiling.quads; first += STAGE_QUADS) {
      if (first > 0 && first % 32 == 0) {
        sources = next_sources;
        next_sources = source_of(walk, first + loader % 32 + 32);
      }
      const int offset = from_lane(sources.x, first % 32 + quad);
      const int pitch = from_lane(sources.y, first % 32 + quad);
      local uint4* to =
          memory + walk->buffer * BUFFER_QUADS + WEIGHT_QUADS + first_cell * CELL_PITCH + quad;
      await_phase(walk->board->emptied + walk->buffer, walk->parity ^ 1);
      UNROLL
      for (int pass = 0; pass < PASSES; pass++) {
        if (pass * PASS_CELLS < cells_left) {
          start_copy(to + pass * PASS_CELLS * CELL_PITCH,
                     arena + (uint)(offset + max(pixels[pass], 0) * pitch),
                     pitch > 0 && pixels[pass] >= 0);
        }
      }
      arrive_after_copies(walk->board->filled + walk->buffer);
      next_buffer(walk);
    }
  }
}
