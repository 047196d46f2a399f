// How a GPU cuts a convolution into tiles and stages. Tile.java explains the defines. A quad is 16
// bytes of channels.
#pragma once

#include "net/slot.h"

#define TILE_PIXELS (TEAMS_DOWN * PATCH_PIXELS)
#define TILE_CHANNELS (TEAMS_ACROSS * PATCH_CHANNELS)
#define POOLED_TILE_WIDTH 8

// A stage is STAGE_QUADS of each pixel's channels, under one window of the filter's taps. A team
// multiplies two quads in a step.
#define STAGE_QUADS (2 * STEPS * SLICES)
#define WINDOW_TAPS (WINDOW_ROWS * WINDOW_COLUMNS)

// A stage's buffer has weights and then input, as [cell][quad]. The odd pitch spreads neighbouring
// cells over the banks.
#define BUFFER_QUADS (LOCAL_QUADS / BUFFERS)
#define CELL_PITCH (STAGE_QUADS + 1)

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
  int channel_tiles;
  int pools;  // 1 to keep only the largest of each 2x2 results, and else 0.
} Tiling;

INLINE int stages_of(Tiling tiling) {
  return (tiling.quads + STAGE_QUADS - 1) / STAGE_QUADS * tiling.y.windows * tiling.x.windows;
}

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
  return (row * tiling.y.cells_per_tap * tiling.x.cells + column * CELLS_PER_COLUMN) * CELL_PITCH;
}

typedef struct {
  int image;
  int2 corner;
  int first_channel;
} Origin;

// Tiles that share their input come one after another.
INLINE Origin origin_of(Tiling tiling, uint index) {
  const uint tile = index / tiling.channel_tiles;
  const uint row = tile / tiling.x.tiles;
  const uint image = row / tiling.y.tiles;
  const Origin origin = {image,
                         (int2)((tile - row * tiling.x.tiles) * tiling.x.tile,
                                (row - image * tiling.y.tiles) * tiling.y.tile),
                         (index - tile * tiling.channel_tiles) * TILE_CHANNELS};
  return origin;
}

// Both count the pixels of the whole batch, and give -1 for none.
INLINE int input_pixel(Tiling tiling, Origin origin, int2 window, uint cell) {
  const int2 place = place_of(cell, tiling.x.cells, tiling.per_halo_width);
  const uint x = origin.corner.x * tiling.x.stride - tiling.x.pad +
                 window.x * tiling.x.window_step + place.x * tiling.x.cell_step;
  const uint y = origin.corner.y * tiling.y.stride - tiling.y.pad +
                 window.y * tiling.y.window_step + place.y * tiling.y.cell_step;
  return x < tiling.x.input && y < tiling.y.input
             ? (origin.image * tiling.y.input + y) * tiling.x.input + x
             : -1;
}

// Of four pixels that are pooled, only the first has an output.
INLINE int output_pixel(Tiling tiling, Origin origin, uint pixel) {
  const int2 place = place_of(pixel, tiling.x.tile, tiling.per_tile_width);
  const int2 at = origin.corner + place;
  const bool inside = place.y < tiling.y.tile && at.x < tiling.x.output && at.y < tiling.y.output &&
                      ((at.x | at.y) & tiling.pools) == 0;
  const int row = (origin.image * tiling.y.output + at.y) >> tiling.pools;
  return inside ? (row * tiling.x.output + at.x) >> tiling.pools : -1;
}
