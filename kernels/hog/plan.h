// The table that Java prepares for an image size (PlanTable.java), and the sizes that follow from
// the geometry.
#pragma once

#define CELLS_X (BLOCK_WIDTH / CELL_WIDTH)
#define CELLS_Y (BLOCK_HEIGHT / CELL_HEIGHT)
#define BLOCK_LENGTH (CELLS_X * CELLS_Y * BINS)

// A plan starts with the square roots of the 256 sample values. The layers follow.
#define SAMPLE_VALUES 256

// A grid of blocks on one pyramid level, with the windows that are made of them. Its values are
// stored as [block row][value of the block][block column], so that neighbours in a row are
// neighbours in memory.
typedef struct {
  int first_group[2];  // Of the launch that makes blocks, and of the one that uses them.
  int column_taps;     // Where the plan has the tap of the pixel left of the first block,
  int row_taps;        // and of the one above it.
  int late_ties;       // The first pixel column in which the last of two equal channels wins.
  int blocks_across;
  int blocks_down;
  int strip_rows;  // Block rows to a work-group.
  int first_value;
  int step_x;  // Blocks from one window to the next.
  int step_y;
  int first_window;  // The windows' numbers: the first, and how they grow along each axis.
  int numbers_x;
  int numbers_y;
} Layer;

enum { MAKING_BLOCKS, USING_BLOCKS };

static inline global const Layer* layers_of(global const int* plan) {
  return (global const Layer*)(plan + SAMPLE_VALUES);
}

// The layer, of `count` from `first` on, that this work-group belongs to.
static inline Layer find_layer(global const int* plan, int first, int count, int launch) {
  global const Layer* layers = layers_of(plan) + first;
  while (count > 1) {
    const int skipped = count / 2;
    if (layers[skipped].first_group[launch] <= (int)get_group_id(0)) {
      layers += skipped;
    }
    count -= skipped;
  }
  return *layers;
}

// Where a pixel of a level lies in the image, along one axis: after this pixel,
static inline int tap_pixel(int tap) { return tap >> 9; }
// by so many 256ths.
static inline uint tap_weight(int tap) { return tap & 511; }

static inline int value_index(Layer layer, int column, int row, int value) {
  return layer.first_value + (row * BLOCK_LENGTH + value) * layer.blocks_across + column;
}

static inline int window_number(Layer layer, int x, int y) {
  return layer.first_window + x * layer.numbers_x + y * layer.numbers_y;
}
