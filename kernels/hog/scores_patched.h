// Scores on a GPU or a CPU, in patches of windows.
#pragma once

#include "common/image.h"
#include "common/lanes.h"
#include "hog/hits.h"
#include "hog/plan.h"

#define SLICE_LENGTH (BLOCK_LENGTH / SCORE_SLICES)

// Adds WEIGHT_RUN blocks of a window's column to SCORE_ROWS windows, one below the other. They
// overlap, so each value that is loaded serves many of them.
INLINE void add_column(global const float* values, int row_pitch, global const float* weights,
                       floats* sums) {
  float run[WEIGHT_PITCH];
  UNROLL
  for (int i = 0; i < WEIGHT_PITCH / 4; i++) {
    vstore4(((global const float4*)weights)[i], i, run);
  }
  UNROLL
  for (int row = 0; row < SCORE_ROWS + WEIGHT_RUN - 1; row++) {
    const floats value = load_lanes(values + row * row_pitch);
    UNROLL
    for (int window = 0; window < SCORE_ROWS; window++) {
      if (row >= window && row - window < WEIGHT_RUN) {
        sums[window] += (LANES == 1 ? run[row - window] : weights[row - window]) * value;
      }
    }
  }
}

// The part of the scores that comes from a slice of each block's values. The weights are stored in
// the order of these loops.
INLINE void score_slice(global const float* values, int pitch, global const float* weights,
                        floats* scores) {
  for (int value = 0; value < SLICE_LENGTH; value++) {
    // Short sums keep the rounding error near that of OpenCV's doubles.
    floats sums[SCORE_ROWS] = {0.0f};
    for (int y = 0; y < BLOCKS_DOWN; y += WEIGHT_RUN) {
      for (int x = 0; x < BLOCKS_ACROSS; x++, weights += WEIGHT_PITCH) {
        add_column(values + (y * BLOCK_LENGTH + value) * pitch + x, BLOCK_LENGTH * pitch, weights,
                   sums);
      }
    }
    UNROLL
    for (int row = 0; row < SCORE_ROWS; row++) {
      scores[row] += sums[row];
    }
  }
}

// A patch is LANES x SCORE_ROWS windows. A work-group scores SCORE_PATCHES of them, each with
// SCORE_SLICES work-items. Patches that overhang the layer read on into memory that Java adds for
// them, and drop those scores.
kernel __attribute__((reqd_work_group_size(SCORE_PATCHES * SCORE_SLICES, 1, 1))) void score_windows(
    global const int* restrict plan, int first_layer, int layers,
    global const float* restrict values, global const float* restrict weights, float bias,
    float threshold, global uchar* restrict hits, Layout hits_layout) {
  local float partial[SCORE_SLICES][SCORE_ROWS][SCORE_PATCHES * LANES];
  const Layer layer = find_layer(plan, first_layer, layers, USING_BLOCKS);
  const int across = layer.blocks_across - BLOCKS_ACROSS + 1;
  const int down = layer.blocks_down - BLOCKS_DOWN + 1;
  const int member = get_local_id(0) % SCORE_PATCHES;
  const int slice = get_local_id(0) / SCORE_PATCHES;
  const int patch = (get_group_id(0) - layer.first_group[USING_BLOCKS]) * SCORE_PATCHES + member;
  const int patches_across = (across + LANES - 1) / LANES;
  const int left = patch % patches_across * LANES;
  const int top = patch / patches_across * SCORE_ROWS;

  if (top < down) {
    floats scores[SCORE_ROWS] = {0.0f};
    const int first = slice * SLICE_LENGTH;
    score_slice(values + value_index(layer, left, top, first), layer.blocks_across,
                weights + first * (BLOCKS_DOWN / WEIGHT_RUN * BLOCKS_ACROSS * WEIGHT_PITCH),
                scores);
    UNROLL
    for (int row = 0; row < SCORE_ROWS; row++) {
      store_lanes(scores[row], &partial[slice][row][member * LANES]);
    }
  }
#if SCORE_SLICES > 1
  barrier(CLK_LOCAL_MEM_FENCE);
#endif
  for (int y = top + slice; y < min(top + SCORE_ROWS, down); y += SCORE_SLICES) {
    for (int x = left; x < min(left + LANES, across); x++) {
      float score = bias;
      for (int part = 0; part < SCORE_SLICES; part++) {
        score += partial[part][y - top][member * LANES + x - left];
      }
      if (score >= threshold && x % layer.step_x == 0 && y % layer.step_y == 0) {
        global int* list = (global int*)(hits + hits_layout.offset);
        put_hit(list, hits_layout.height - 1, atomic_inc(list),
                window_number(layer, x / layer.step_x, y / layer.step_y), score);
      }
    }
  }
}
