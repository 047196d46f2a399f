// Blocks of a geometry that does not fit a tile: one work-item makes each, in global memory.
#pragma once

#include "hog/arithmetic.h"

static inline Colour colour_at(global const int* plan, global const uint* image, int width,
                               int column_tap, int row_tap) {
  const int column = tap_pixel(plan[column_tap]);
  int samples[CHANNELS];
  resample(image, width, &column, tap_weight(plan[column_tap]), plan[row_tap], samples);
  Colour colour;
  for (int c = 0; c < CHANNELS; c++) {
    colour.channel[c] = brightness(samples[c], plan);
  }
  return colour;
}

// The first of the two cells that share a pixel, which is -1 at the block's edge.
static inline int first_cell(int pixel, int cell_size) {
  return (2 * pixel + 1 + cell_size) / (2 * cell_size) - 1;
}

static inline void add_votes(Gradient gradient, int x, int y, global float* block, int pitch) {
  const int first_bin = (int)(gradient.bin + 1) - 1;
  const int first_x = first_cell(x, CELL_WIDTH);
  const int first_y = first_cell(y, CELL_HEIGHT);
  for (int cell_x = max(first_x, 0); cell_x < min(first_x + 2, CELLS_X); cell_x++) {
    for (int cell_y = max(first_y, 0); cell_y < min(first_y + 2, CELLS_Y); cell_y++) {
      const float weight = weight_across(x, cell_x) * weight_down(y, cell_y);
      for (int bin = first_bin; bin < first_bin + 2; bin++) {
        const int value = (cell_x * CELLS_Y + cell_y) * BINS + (bin + BINS) % BINS;
        block[value * pitch] += weight * share_at(gradient, bin);
      }
    }
  }
}

static inline void normalise(global float* block, int pitch) {
  float squares = 0;
  for (int i = 0; i < BLOCK_LENGTH; i++) {
    squares += block[i * pitch] * block[i * pitch];
  }
  const float first_scale = scale_before_clip(squares);
  squares = 0;
  for (int i = 0; i < BLOCK_LENGTH; i++) {
    block[i * pitch] = clipped(block[i * pitch], first_scale);
    squares += block[i * pitch] * block[i * pitch];
  }
  const float scale = scale_after_clip(squares);
  for (int i = 0; i < BLOCK_LENGTH; i++) {
    block[i * pitch] *= scale;
  }
}

kernel void make_blocks(global const int* restrict plan, int first_layer, int layers,
                        global const uint* restrict image, int width,
                        global float* restrict values) {
  const Layer layer = find_layer(plan, first_layer, layers, MAKING_BLOCKS);
  const int index = get_group_id(0) - layer.first_group[MAKING_BLOCKS];
  const int tiles_across = (layer.blocks_across + TILE_BLOCKS - 1) / TILE_BLOCKS;
  const int column = index % tiles_across * TILE_BLOCKS + get_local_id(0);
  const int row = index / tiles_across;
  if (column >= layer.blocks_across) {
    return;
  }
  global float* block = values + value_index(layer, column, row, 0);
  for (int i = 0; i < BLOCK_LENGTH; i++) {
    block[i * layer.blocks_across] = 0;
  }
  for (int y = 0; y < BLOCK_HEIGHT; y++) {
    const int above = layer.row_taps + row * STRIDE_Y + y;
    for (int x = 0; x < BLOCK_WIDTH; x++) {
      const int left = layer.column_taps + column * STRIDE_X + x;
      const Gradient gradient = gradient_of(colour_at(plan, image, width, left, above + 1),
                                            colour_at(plan, image, width, left + 2, above + 1),
                                            colour_at(plan, image, width, left + 1, above),
                                            colour_at(plan, image, width, left + 1, above + 2),
                                            column * STRIDE_X + x >= layer.late_ties);
      add_votes(gradient, x, y, block, layer.blocks_across);
    }
  }
  normalise(block, layer.blocks_across);
}
