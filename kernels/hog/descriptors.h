// Descriptors, gathered from blocks.
#pragma once

#include "common/image.h"
#include "hog/plan.h"

// A work-group writes one window's row of `descriptors`, in OpenCV's order: columns first.
kernel void gather_descriptors(global const int* restrict plan, int first_layer, int layers,
                               global const float* restrict values,
                               global uchar* restrict descriptors, Layout layout) {
  const Layer layer = find_layer(plan, first_layer, layers, USING_BLOCKS);
  const int across = (layer.blocks_across - BLOCKS_ACROSS) / layer.step_x + 1;
  const int window = get_group_id(0) - layer.first_group[USING_BLOCKS];
  const int x = window % across;
  const int y = window / across;
  global float* descriptor =
      (global float*)(descriptors + row_start(layout, window_number(layer, x, y)));
  global const float* corner = values + value_index(layer, x * layer.step_x, y * layer.step_y, 0);
  for (uint i = get_local_id(0); i < BLOCKS_ACROSS * BLOCKS_DOWN * BLOCK_LENGTH;
       i += get_local_size(0)) {
    const uint column_length = BLOCKS_DOWN * BLOCK_LENGTH;
    descriptor[i] = corner[i % column_length * layer.blocks_across + i / column_length];
  }
}
