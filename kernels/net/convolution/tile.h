// The shape of a work-group's work. Tile.java explains the defines. A quad is 16 bytes.
#pragma once

#include "net/slot.h"

#define TEAM_SIZE 32
#define TEAMS (TEAMS_DOWN * TEAMS_ACROSS * SLICES)
#define GROUP_SIZE ((TEAMS + LOADING_TEAMS) * TEAM_SIZE)
#define TILE_PIXELS (TEAMS_DOWN * PATCH_PIXELS)
#define TILE_CHANNELS (TEAMS_ACROSS * PATCH_CHANNELS)

// A stage is STAGE_QUADS of each pixel's channels, under one window of the filter's taps. A team
// multiplies two quads in a step.
#define STAGE_QUADS (2 * STEPS * SLICES)
#define WINDOW_TAPS (WINDOW_ROWS * WINDOW_COLUMNS)

// A stage's buffer starts with weights, as [block of 32 channels][quad][tap][channel].
#define BLOCK 32
#define QUAD_PITCH (WINDOW_TAPS * BLOCK)
#define BLOCK_PITCH (STAGE_QUADS * QUAD_PITCH)
#define WEIGHT_QUADS (TILE_CHANNELS / BLOCK * BLOCK_PITCH)
// The input pixels follow, as [cell][quad]. The odd pitch spreads neighbours over the banks.
#define CELL_PITCH (STAGE_QUADS + 1)
#define BUFFER_QUADS (LOCAL_QUADS / BUFFERS)

// In the end the same memory holds sums, as floats [copy][pixel][channel].
#define SUM_PITCH (TILE_CHANNELS + 4)

// How one axis is cut into tiles. The input under a tile and a window is a halo of cells.
typedef struct {
  int input, output, stride, pad;
  int tile, tiles;
  int windows;
  int window_step;  // In input pixels.
  int cells;
  int cell_step;  // In input pixels.
  int cells_per_output, cells_per_tap;
} Cut;

typedef struct {
  Cut y, x;
  uint per_tile_width, per_halo_width;  // 2^20 / width, rounded up.
  int quads;                            // Of a pixel, over all the inputs.
  int blocks;                           // Of output channels.
} Tiling;

// The row and column of a small index.
INLINE int2 place_of(uint index, int width, uint per_width) {
  const int row = index * per_width >> 20;
  return (int2)(index - row * width, row);
}

// Where a pixel's first tap lies among the input quads. Pixels past the tile repeat the first.
INLINE int first_tap_of(Tiling tiling, int pixel) {
  const int2 place = place_of(pixel, tiling.x.tile, tiling.per_tile_width);
  const int cell =
      place.y * tiling.y.cells_per_output * tiling.x.cells + place.x * tiling.x.cells_per_output;
  return place.y < tiling.y.tile ? cell * CELL_PITCH : 0;
}

INLINE int tap_offset(Tiling tiling, int row, int column) {
  return (row * tiling.y.cells_per_tap * tiling.x.cells + column * tiling.x.cells_per_tap) *
         CELL_PITCH;
}

INLINE int weight_offset(int channel) { return channel / BLOCK * BLOCK_PITCH + channel % BLOCK; }
