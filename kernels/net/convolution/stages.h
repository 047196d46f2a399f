// Brings a tile's weights and input pixels into local memory, one stage at a time.
#pragma once

#include "common/async_copy.h"
#include "net/convolution/tile.h"

typedef struct {
  global const uint4* arena;
  global const int2* sources;   // For each quad, its offset and pitch in the arena; 0 for no pitch.
  global const uint4* weights;  // From the tile's first block on, as [block][quad][tap][channel].
  int blocks;                   // That exist, from there on.
  Origin origin;
  // The next stage.
  int quad;
  int2 window;
  int buffer;
} Feed;

INLINE void copy_weights(const Feed* feed, Tiling tiling, local uint4* buffer, uint item) {
  const int windows = tiling.y.windows * tiling.x.windows;
  const int window = feed->window.y * tiling.x.windows + feed->window.x;
  global const uint4* first = feed->weights + (feed->quad * windows + window) * QUAD_PITCH;
  // A team takes all the taps of one block and quad.
#pragma unroll 1
  for (uint run = item / TEAM_SIZE; run < WEIGHT_QUADS / QUAD_PITCH;
       run += GROUP_SIZE / TEAM_SIZE) {
    const int block = run / STAGE_QUADS;
    const int quad = run % STAGE_QUADS;
    const bool present = block < feed->blocks && quad < tiling.quads - feed->quad;
    const uint start = present ? (block * tiling.quads + quad) * windows * QUAD_PITCH : 0;
    global const uint4* from = first + (start + item % TEAM_SIZE);
    local uint4* to = buffer + run * QUAD_PITCH + item % TEAM_SIZE;
    UNROLL
    for (int tap = 0; tap < WINDOW_TAPS; tap++) {
      start_copy(to + tap * BLOCK, from + tap * BLOCK, present);
    }
  }
}

INLINE void copy_inputs(const Feed* feed, Tiling tiling, int2 source, local uint4* cells,
                        uint item) {
  // Ordinary loads overlap only if they are unrolled.
#if SCHEDULE_NVIDIA
#pragma unroll 1
#else
#pragma unroll 4
#endif
  for (uint cell = item / STAGE_QUADS; cell < tiling.y.cells * tiling.x.cells;
       cell += GROUP_SIZE / STAGE_QUADS) {
    const int pixel = input_pixel(tiling, feed->origin, feed->window, cell);
    const bool present = source.y > 0 && pixel >= 0;
    start_copy(cells + cell * CELL_PITCH + item % STAGE_QUADS,
               feed->arena + (present ? source.x + pixel * source.y : 0), present);
  }
}

// Starts the next stage, if there is one. Either way it is one batch of copies.
INLINE void feed_stage(Feed* feed, Tiling tiling, local uint4* memory, uint item) {
  if (feed->quad < tiling.quads) {
    const int quad = feed->quad + item % STAGE_QUADS;
    const int2 source = quad < tiling.quads ? feed->sources[quad] : 0;
    local uint4* buffer = memory + feed->buffer * BUFFER_QUADS;
    copy_weights(feed, tiling, buffer, item);
    copy_inputs(feed, tiling, source, buffer + WEIGHT_QUADS, item);

    feed->buffer = feed->buffer + 1 == BUFFERS ? 0 : feed->buffer + 1;
    feed->window.x += 1;
    if (feed->window.x == tiling.x.windows) {
      feed->window.x = 0;
      feed->window.y += 1;
      if (feed->window.y == tiling.y.windows) {
        feed->window.y = 0;
        feed->quad += STAGE_QUADS;
      }
    }
  }
  end_batch_of_copies();
}
