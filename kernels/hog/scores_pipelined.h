// Scores on an FPGA: one work-item, whose innermost loop becomes a pipeline that takes a value each
// cycle. Values stream past in the order in which they are stored, and each meets all the
// BLOCKS_ACROSS x BLOCKS_DOWN weights that it will ever need, so none is read twice.
#pragma once

#include "common/image.h"
#include "common/lanes.h"
#include "hog/hits.h"
#include "hog/plan.h"

#ifdef INTELFPGA_CL
#define SINGLE_WORK_ITEM __attribute__((max_global_work_dim(0)))
#define INDEPENDENT_ITERATIONS _Pragma("ivdep")
#else
#define SINGLE_WORK_ITEM __attribute__((reqd_work_group_size(1, 1, 1)))
#define INDEPENDENT_ITERATIONS
#endif

// A value's weights, as [block column][block row] of a window.
#define VALUE_WEIGHTS (BLOCKS_ACROSS * BLOCKS_DOWN)

// Adds one value of a row of blocks to the windows that cover it. sums[x][y] belongs to the window
// in column x of which this is block row y, so a new row first moves each sum on by one.
INLINE void stream_value(global const float* values, int windows, bool new_row,
                         local const float* on_chip, local float (*sums)[BLOCKS_DOWN]) {
  float weights[VALUE_WEIGHTS];
  UNROLL
  for (int i = 0; i < VALUE_WEIGHTS; i++) {
    weights[i] = on_chip[i];
  }
  float recent[BLOCKS_ACROSS] = {0.0f};
  INDEPENDENT_ITERATIONS
  for (int x = 1 - BLOCKS_ACROSS; x < windows; x++) {
    UNROLL
    for (int i = 1; i < BLOCKS_ACROSS; i++) {
      recent[i - 1] = recent[i];
    }
    recent[BLOCKS_ACROSS - 1] = values[x + BLOCKS_ACROSS - 1];
    if (x >= 0) {
      float above = 0;
      UNROLL
      for (int y = 0; y < BLOCKS_DOWN; y++) {
        float products = 0;
        UNROLL
        for (int i = 0; i < BLOCKS_ACROSS; i++) {
          products += weights[i * BLOCKS_DOWN + y] * recent[i];
        }
        const float own = sums[x][y];
        sums[x][y] = (new_row ? above : own) + products;
        above = own;
      }
    }
  }
}

// The chip holds the sums of STRIP_WINDOWS columns of windows, so a wider layer goes in strips.
kernel SINGLE_WORK_ITEM void score_windows(global const int* restrict plan, int first_layer,
                                           int layers, global const float* restrict values,
                                           global const float* restrict weights, float bias,
                                           float threshold, global uchar* restrict hits,
                                           Layout hits_layout) {
  local float on_chip[BLOCK_LENGTH * VALUE_WEIGHTS];
  local float sums[STRIP_WINDOWS][BLOCKS_DOWN];
  for (int i = 0; i < BLOCK_LENGTH * VALUE_WEIGHTS; i++) {
    on_chip[i] = weights[i];
  }
  global int* list = (global int*)(hits + hits_layout.offset);
  int count = first_layer == 0 ? 0 : list[0];
  for (int index = first_layer; index < first_layer + layers; index++) {
    const Layer layer = layers_of(plan)[index];
    const int across = layer.blocks_across - BLOCKS_ACROSS + 1;
    for (int left = 0; left < across; left += STRIP_WINDOWS) {
      const int windows = min(STRIP_WINDOWS, across - left);
      for (int row = 0; row < layer.blocks_down; row++) {
        for (int value = 0; value < BLOCK_LENGTH; value++) {
          stream_value(values + value_index(layer, left, row, value), windows, value == 0,
                       on_chip + value * VALUE_WEIGHTS, sums);
        }
        // Sums that began above the first row hold whatever was there, and are dropped here.
        const int top = row - BLOCKS_DOWN + 1;
        const bool finished = top >= 0 && top % layer.step_y == 0;
        for (int x = 0; finished && x < windows; x++) {
          const float score = bias + sums[x][BLOCKS_DOWN - 1];
          if (score >= threshold && (left + x) % layer.step_x == 0) {
            put_hit(list, hits_layout.height - 1, count++,
                    window_number(layer, (left + x) / layer.step_x, top / layer.step_y), score);
          }
        }
      }
    }
  }
  list[0] = count;
}
