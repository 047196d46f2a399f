// Pyramid, gradients and blocks in one kernel, so that only the blocks ever reach global memory.
//
// A work-group walks down a strip of TILE_COLUMNS pixels, one block stride at a step. It resamples
// the step's rows, sums their votes down each column, sums the columns across each block that the
// step completes, and normalises those blocks.
//
// On a GPU a work-item has one column. On a CPU the group is one work-item, and its lanes hold
// columns that are a block stride apart, so that the sums across are vectors of whole blocks.
#pragma once

#include "hog/arithmetic.h"

// A unit is the columns that one work-item handles at once.
#define UNITS_PER_ITEM (TILE_COLUMNS / LANES / TILE_GROUP)
// The block rows that a pixel row belongs to.
#define OPEN_BLOCKS ((BLOCK_HEIGHT + STRIDE_Y - 1) / STRIDE_Y)
#define COLUMN_SUMS (CELLS_Y * BINS)
#define SAMPLE_PITCH (LANES == 1 ? TILE_COLUMNS + 2 : STRIDE_X * SLOT_PITCH)
#define BLOCK_UNITS ((TILE_BLOCKS + LANES - 1) / LANES)

typedef struct {
  // The step's rows, after the last two of the step before.
  float samples[STRIDE_Y + 2][CHANNELS][SAMPLE_PITCH];
  float column_sums[COLUMN_SUMS][SUM_PITCH];
  float values[BLOCK_LENGTH][BLOCK_UNITS * LANES];
  int roots[ROOTS_FROM_TABLE ? SAMPLE_VALUES : 1];
} Tile;

// What a unit keeps from step to step.
typedef struct {
  int source_columns[LANES];
  uints source_weights;
  ints late_ties;
  floats unfinished[OPEN_BLOCKS][COLUMN_SUMS];
} Unit;

// Puts columns that are a block stride apart next to each other.
INLINE uint slot_of(uint column) { return column % STRIDE_X * SLOT_PITCH + column / STRIDE_X; }

INLINE uint sample_slot(uint column) { return LANES == 1 ? column : slot_of(column); }

// The column of the first lane of this work-item's unit.
INLINE uint column_of(uint unit) {
  const uint index = get_local_id(0) + unit * TILE_GROUP;
  return index / STRIDE_X * STRIDE_X * LANES + index % STRIDE_X;
}

INLINE void start_unit(Unit* unit, int column, global const int* taps, int columns, int late_ties) {
  uint weights[LANES];
  UNROLL
  for (int lane = 0; lane < LANES; lane++) {
    const int tap = taps[min(column + lane * STRIDE_X, columns - 1)];
    unit->source_columns[lane] = tap_pixel(tap);
    weights[lane] = tap_weight(tap);
  }
  unit->source_weights = load_lanes(weights);
  unit->late_ties = (column + LANE_NUMBERS * STRIDE_X >= late_ties) & 1;
  UNROLL
  for (int i = 0; i < OPEN_BLOCKS * COLUMN_SUMS; i++) {
    unit->unfinished[i / COLUMN_SUMS][i % COLUMN_SUMS] = 0.0f;
  }
}

INLINE void sample_row(local Tile* tile, int row, const Unit* unit, uint column,
                       global const uint* image, int width, int row_tap) {
  ints samples[CHANNELS];
  resample(image, width, unit->source_columns, unit->source_weights, row_tap, samples);
  UNROLL
  for (int c = 0; c < CHANNELS; c++) {
    store_lanes(brightness(samples[c], tile->roots), &tile->samples[row][c][sample_slot(column)]);
  }
}

INLINE void keep_last_rows(local Tile* tile, uint column) {
  const uint slot = sample_slot(column);
  UNROLL
  for (int i = 0; i < 2 * CHANNELS; i++) {
    const floats kept = load_lanes(&tile->samples[STRIDE_Y + i / CHANNELS][i % CHANNELS][slot]);
    store_lanes(kept, &tile->samples[i / CHANNELS][i % CHANNELS][slot]);
  }
}

INLINE Colour colour_at(local const Tile* tile, uint column, int row) {
  Colour colour;
  UNROLL
  for (int c = 0; c < CHANNELS; c++) {
    colour.channel[c] = load_lanes(&tile->samples[row][c][sample_slot(column)]);
  }
  return colour;
}

// Adds the step's rows to every open block, and hands on the sums of the oldest.
INLINE void sum_down(local Tile* tile, Unit* unit, uint column) {
  Gradient gradients[STRIDE_Y];
  UNROLL
  for (int y = 0; y < STRIDE_Y; y++) {
    gradients[y] = gradient_of(colour_at(tile, column, y + 1), colour_at(tile, column + 2, y + 1),
                               colour_at(tile, column + 1, y), colour_at(tile, column + 1, y + 2),
                               unit->late_ties);
  }
  UNROLL
  for (int bin = 0; bin < BINS; bin++) {
    floats votes[STRIDE_Y];
    UNROLL
    for (int y = 0; y < STRIDE_Y; y++) {
      votes[y] = vote_for(gradients[y], bin);
    }
    UNROLL
    for (int i = OPEN_BLOCKS * CELLS_Y - 1; i >= 0; i--) {
      const int age = i / CELLS_Y;
      const int cell = i % CELLS_Y;
      floats sum = age == 0 ? 0.0f : unit->unfinished[age][cell * BINS + bin];
      UNROLL
      for (int y = 0; y < STRIDE_Y; y++) {
        const float weight = weight_down(age * STRIDE_Y + y, cell);
        if (weight != 0) {
          sum += weight * votes[y];
        }
      }
      if (age == OPEN_BLOCKS - 1) {
        store_lanes(sum, &tile->column_sums[cell * BINS + bin][slot_of(column)]);
      } else {
        unit->unfinished[age + 1][cell * BINS + bin] = sum;
      }
    }
  }
}

INLINE void sum_across(local Tile* tile, int blocks) {
  for (uint i = get_local_id(0); i < COLUMN_SUMS * BLOCK_UNITS; i += TILE_GROUP) {
    const int block = i % BLOCK_UNITS * LANES;
    const int entry = i / BLOCK_UNITS;
    if (block >= blocks) {
      continue;
    }
    floats columns[BLOCK_WIDTH];
    UNROLL
    for (int x = 0; x < BLOCK_WIDTH; x++) {
      columns[x] = load_lanes(&tile->column_sums[entry][block + slot_of(x)]);
    }
    UNROLL
    for (int cell = 0; cell < CELLS_X; cell++) {
      floats sum = 0.0f;
      UNROLL
      for (int x = 0; x < BLOCK_WIDTH; x++) {
        if (weight_across(x, cell) != 0) {
          sum += weight_across(x, cell) * columns[x];
        }
      }
      store_lanes(sum, &tile->values[cell * COLUMN_SUMS + entry][block]);
    }
  }
}

INLINE void normalise(local const Tile* tile, int blocks, global float* row, int pitch) {
  for (int block = get_local_id(0) * LANES; block < blocks; block += TILE_GROUP * LANES) {
    floats values[BLOCK_LENGTH];
    floats squares = 0.0f;
    UNROLL
    for (int i = 0; i < BLOCK_LENGTH; i++) {
      values[i] = load_lanes(&tile->values[i][block]);
      squares += values[i] * values[i];
    }
    const floats first_scale = scale_before_clip(squares);
    squares = 0.0f;
    UNROLL
    for (int i = 0; i < BLOCK_LENGTH; i++) {
      values[i] = clipped(values[i], first_scale);
      squares += values[i] * values[i];
    }
    const floats scale = scale_after_clip(squares);
    UNROLL
    for (int i = 0; i < BLOCK_LENGTH; i++) {
      store_first_lanes(values[i] * scale, blocks - block, row + i * pitch + block);
    }
  }
}

#define FOR_EACH_UNIT(columns)             \
  for (int u = 0; u < UNITS_PER_ITEM; u++) \
    if (column_of(u) < (columns))

INLINE void synchronise(void) {
#if TILE_GROUP > 1
  barrier(CLK_LOCAL_MEM_FENCE);
#endif
}

kernel __attribute__((reqd_work_group_size(TILE_GROUP, 1, 1))) void make_blocks(
    global const int* restrict plan, int first_layer, int layers, global const uint* restrict image,
    int width, global float* restrict values) {
  local Tile tile __attribute__((aligned(32)));
  const Layer layer = find_layer(plan, first_layer, layers, MAKING_BLOCKS);
  const int index = get_group_id(0) - layer.first_group[MAKING_BLOCKS];
  const int tiles_across = (layer.blocks_across + TILE_BLOCKS - 1) / TILE_BLOCKS;
  const int first_block = index % tiles_across * TILE_BLOCKS;
  const int first_row = index / tiles_across * layer.strip_rows;
  const int blocks = min(TILE_BLOCKS, layer.blocks_across - first_block);
  const int block_rows = min(layer.strip_rows, layer.blocks_down - first_row);
  const uint columns = (blocks - 1) * STRIDE_X + BLOCK_WIDTH;
  const int last_row = (block_rows - 1) * STRIDE_Y + BLOCK_HEIGHT + 1;
  global const int* row_taps = plan + layer.row_taps + first_row * STRIDE_Y;

  if (ROOTS_FROM_TABLE) {
    for (int i = get_local_id(0); i < SAMPLE_VALUES; i += TILE_GROUP) {
      tile.roots[i] = plan[i];
    }
    synchronise();
  }
  Unit units[UNITS_PER_ITEM];
  FOR_EACH_UNIT(columns + 2) {
    const int left = first_block * STRIDE_X;
    start_unit(&units[u], column_of(u), plan + layer.column_taps + left, columns + 2,
               layer.late_ties - left);
    sample_row(&tile, STRIDE_Y, &units[u], column_of(u), image, width, row_taps[0]);
    sample_row(&tile, STRIDE_Y + 1, &units[u], column_of(u), image, width, row_taps[1]);
  }

  for (int step = 0; step < block_rows + OPEN_BLOCKS - 1; step++) {
    FOR_EACH_UNIT(columns + 2) {
      keep_last_rows(&tile, column_of(u));
      UNROLL
      for (int row = 2; row < STRIDE_Y + 2; row++) {
        const int y = step * STRIDE_Y + row;
        const int tap = row_taps[BLOCK_HEIGHT % STRIDE_Y == 0 ? y : min(y, last_row)];
        sample_row(&tile, row, &units[u], column_of(u), image, width, tap);
      }
    }
    synchronise();
    FOR_EACH_UNIT(columns) { sum_down(&tile, &units[u], column_of(u)); }
    synchronise();
    const int finished_row = step - (OPEN_BLOCKS - 1);
    sum_across(&tile, finished_row < 0 ? 0 : blocks);
    synchronise();
    if (finished_row >= 0) {
      normalise(&tile, blocks,
                values + value_index(layer, first_block, first_row + finished_row, 0),
                layer.blocks_across);
    }
  }
}
