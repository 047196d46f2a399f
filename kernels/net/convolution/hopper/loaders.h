// The warps that fill the buffers: one for weights, which depend on nothing and so run ahead into
// the next layer, and three for the input.
#pragma once

#include "common/async_copy.h"
#include "net/convolution/hopper/layers.h"

#define INPUT_LOADERS 96
#define SOURCES_PER_LINE 16
#define PASS_CELLS (INPUT_LOADERS / STAGE_QUADS)
#define PASSES ((MOST_CELLS + PASS_CELLS - 1) / PASS_CELLS)

// A stage's weights are [quad][part][tap][channel]. A float's parts are those of an Operand.
#define PARTS (HALF ? 1 : 2)
#define PLANE_QUADS (WINDOW_TAPS * TILE_CHANNELS)
#define WEIGHT_QUADS (STAGE_QUADS * PARTS * PLANE_QUADS)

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
      arrive_and_announce(filled, WEIGHT_QUADS * sizeof(uint4));
      start_bulk_copy(memory + walk->buffer * BUFFER_QUADS, weights, WEIGHT_QUADS * sizeof(uint4),
                      filled);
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

// `finished` is how many tiles these warps know to be so.
INLINE void load_inputs(Walk* walk, global const uint4* arena, local uint4* memory, uint loader,
                        int* finished) {
  const Tiling tiling = walk->layer->tiling;
  const uint quad = loader % STAGE_QUADS;
  const int first_cell = loader / STAGE_QUADS;
  const int cells_left = tiling.y.cells * tiling.x.cells - first_cell;
  global const int2* sources = sources_of(walk) + quad;
  if (loader * SOURCES_PER_LINE < tiling.quads) {
    fetch_early(sources_of(walk) + loader * SOURCES_PER_LINE);
  }
  for (int2 window = 0; window.y < tiling.y.windows;
       window = window.x + 1 < tiling.x.windows ? window + (int2)(1, 0) : (int2)(0, window.y + 1)) {
    int2 next_source = quad < tiling.quads ? sources[0] : 0;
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
      const int2 source = next_source;
      next_source = first + STAGE_QUADS + quad < tiling.quads ? sources[first + STAGE_QUADS] : 0;
      local uint4* to =
          memory + walk->buffer * BUFFER_QUADS + WEIGHT_QUADS + first_cell * CELL_PITCH + quad;
      await_phase(walk->board->emptied + walk->buffer, walk->parity ^ 1);
      UNROLL
      for (int pass = 0; pass < PASSES; pass++) {
        if (pass * PASS_CELLS < cells_left) {
          start_copy(to + pass * PASS_CELLS * CELL_PITCH,
                     arena + (uint)(source.x + max(pixels[pass], 0) * source.y),
                     source.y > 0 && pixels[pass] >= 0);
        }
      }
      arrive_after_copies(walk->board->filled + walk->buffer);
      next_buffer(walk);
    }
  }
}
