// A work-group enlarges one tile of one part's map in local memory, and lists its peaks. Most
// tiles end sooner, when their cells show that no pixel can reach the threshold.
#pragma once

#include "pose/findings.h"
#include "pose/maps.h"

// The centroid's window reaches this far from a peak.
#define HALO 3
#define SPAN (TILE + 2 * HALO)
// The cells under SPAN pixels, and the taps around them.
#define PATCH ((SPAN + 6) / 8 + 4)
// The largest gain_of() between two cells.
#define INNER_GAIN 1.25f

#define EACH_COLUMN(i, first, end) for (int i = first + get_local_id(0); i < end; i += TILE_ITEMS)
#define EACH_ROW(i, first, end) for (int i = first + get_local_id(1); i < end; i += TILE_ITEMS)

// One axis of a tile with its halo, at one scale.
typedef struct {
  int first_pixel;
  int pixels;  // Of the whole map, like cells.
  int cells;
  uint half_step;
} Axis;

INLINE Axis axis_of(int dimension, Maps maps, Scale scale) {
  const Axis axis = {(int)get_group_id(dimension) * TILE - HALO,
                     dimension == 0 ? maps.width : maps.height,
                     dimension == 0 ? scale.columns : scale.rows, scale.half_step};
  return axis;
}

INLINE Tap tap_along(Axis axis, int i) {
  return tap_at(clamp(axis.first_pixel + i, 0, axis.pixels - 1), axis.half_step, axis.cells);
}

INLINE bool is_inside(Axis axis, int i, int margin) {
  return axis.first_pixel + i >= margin && axis.first_pixel + i < axis.pixels - margin;
}

// Extrapolation gains the more the further it goes, so the ends of the span bound it.
INLINE float gain_along(Axis axis) {
  return fmax(INNER_GAIN, fmax(gain_of(tap_along(axis, 0)), gain_of(tap_along(axis, SPAN - 1))));
}

// Returns whether the cells that this work-item loaded could lift a pixel over the threshold.
INLINE bool load_patch(global const float* cells, Maps maps, Scale scale, int part, float threshold,
                       global Counts* counts, local float patch[PATCH][PATCH]) {
  const Axis x = axis_of(0, maps, scale);
  const Axis y = axis_of(1, maps, scale);
  const int left = tap_along(x, 0).cell - 1;
  const int top = tap_along(y, 0).cell - 1;
  float largest = 0.0f;
  bool finite = true;
  EACH_ROW(row, 0, PATCH) {
    EACH_COLUMN(column, 0, PATCH) {
      const float cell = cell_at(cells, scale, part, left + column, top + row);
      patch[row][column] = cell;
      largest = fabs(cell) > largest ? fabs(cell) : largest;
      finite &= isfinite(cell);
    }
  }
  if (!finite) {
    atomic_or(&counts->saw_non_finite, 1);
  }
  const float rounding = 1.001f;
  return largest * gain_along(x) * gain_along(y) * rounding > threshold;
}

INLINE void widen_patch(Axis x, local float patch[PATCH][PATCH], local float widened[PATCH][SPAN]) {
  const int first_cell = tap_along(x, 0).cell;
  EACH_COLUMN(column, 0, SPAN) {
    const Tap tap = tap_along(x, column);
    EACH_ROW(row, 0, PATCH) {
      local const float* taps = &patch[row][tap.cell - first_cell];
      widened[row][column] = blend(tap, taps[0], taps[1], taps[2], taps[3]);
    }
  }
}

// Pixels outside the map become zero, which leaves them out of centroids.
INLINE void merge_scales(Maps maps, local float widened[SCALES][PATCH][SPAN],
                         local float values[SPAN][SPAN]) {
  const Axis x = axis_of(0, maps, maps.scales[0]);
  EACH_ROW(row, 0, SPAN) {
    Tap taps[SCALES];
    UNROLL
    for (int s = 0; s < SCALES; s++) {
      const Axis y = axis_of(1, maps, maps.scales[s]);
      taps[s] = tap_along(y, row);
      taps[s].cell -= tap_along(y, 0).cell;
    }
    const bool row_inside = is_inside(axis_of(1, maps, maps.scales[0]), row, 0);
    EACH_COLUMN(column, 0, SPAN) {
      float sum = 0.0f;
      UNROLL
      for (int s = 0; s < SCALES; s++) {
        local float(*lines)[SPAN] = &widened[s][taps[s].cell];
        sum +=
            blend(taps[s], lines[0][column], lines[1][column], lines[2][column], lines[3][column]);
      }
      values[row][column] = row_inside && is_inside(x, column, 0) ? sum * (1.0f / SCALES) : 0.0f;
    }
  }
}

INLINE bool is_peak(local float values[SPAN][SPAN], int column, int row, float threshold) {
  const float value = values[row][column];
  return value > threshold && value > values[row][column - 1] && value > values[row][column + 1] &&
         value > values[row - 1][column - 1] && value > values[row - 1][column] &&
         value > values[row - 1][column + 1] && value > values[row + 1][column - 1] &&
         value > values[row + 1][column] && value > values[row + 1][column + 1];
}

// Relative to the pixel.
INLINE float2 centroid_around(local float values[SPAN][SPAN], int column, int row) {
  float mass = 0.0f;
  float2 moment = 0.0f;
  for (int dy = -HALO; dy <= HALO; dy++) {
    UNROLL
    for (int dx = -HALO; dx <= HALO; dx++) {
      const float weight = fmax(values[row + dy][column + dx], 0.0f);
      mass += weight;
      moment += weight * (float2)(dx, dy);
    }
  }
  return moment / mass;
}

INLINE void list_peaks(local float values[SPAN][SPAN], Maps maps, int part, Rules rules,
                       global Counts* counts) {
  const Axis x = axis_of(0, maps, maps.scales[0]);
  const Axis y = axis_of(1, maps, maps.scales[0]);
  EACH_ROW(row, HALO, HALO + TILE) {
    EACH_COLUMN(column, HALO, HALO + TILE) {
      if (is_peak(values, column, row, rules.peak_threshold) && is_inside(x, column, 1) &&
          is_inside(y, row, 1)) {
        const int place = atomic_inc(&counts->peaks[part]);
        const int2 pixel = (int2)(x.first_pixel + column, y.first_pixel + row);
        const float2 position =
            convert_float2(pixel) + (centroid_around(values, column, row) + rules.peak_shift);
        const Peak peak = {position.x, position.y, values[row][column],
                           pixel.y * maps.width + pixel.x};
        if (place < rules.peak_capacity) {
          peaks_after(counts, rules, part)[place] = peak;
        }
      }
    }
  }
}

__attribute__((reqd_work_group_size(TILE_ITEMS, TILE_ITEMS, 1))) kernel void find_peaks(
    global const float* restrict cells, Maps maps, Rules rules, global uchar* restrict findings,
    Layout layout) {
  local float patches[SCALES][PATCH][PATCH];
  local float widened[SCALES][PATCH][SPAN];
  local float values[SPAN][SPAN];
  local int may_have_peaks;
  global Counts* counts = counts_in(findings, layout);
  const int part = get_group_id(2);

  if (get_local_id(0) == 0 && get_local_id(1) == 0) {
    may_have_peaks = 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  UNROLL
  for (int s = 0; s < SCALES; s++) {
    if (load_patch(cells, maps, maps.scales[s], part, rules.peak_threshold, counts, patches[s])) {
      atomic_or(&may_have_peaks, 1);
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (may_have_peaks) {
    UNROLL
    for (int s = 0; s < SCALES; s++) {
      widen_patch(axis_of(0, maps, maps.scales[s]), patches[s], widened[s]);
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (may_have_peaks) {
    merge_scales(maps, widened, values);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (may_have_peaks) {
    list_peaks(values, maps, part, rules, counts);
  }
}
