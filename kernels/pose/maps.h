// A network gives a cell for every 8x8 pixels, at each of SCALES scales. The full-size maps are
// the mean of their Catmull-Rom enlargements, and exist only as these functions.
#pragma once

#include "common/lanes.h"

#define MAX_SCALES 8

typedef struct {
  int first_cell;
  int columns;
  int rows;
  uint half_step;  // Half the cells per pixel, with 32 bits after the point. At most 1/16.
} Scale;

// Framing.java writes it.
typedef struct {
  int width;
  int height;
  Scale scales[MAX_SCALES];
} Maps;

// Where a pixel lies along one axis. Its taps are the cells from `cell` - 1 to `cell` + 2.
typedef struct {
  int cell;
  float before, next, after;  // The weights of the other three.
} Tap;

// Past the first and last cells' centres, the cubic is extrapolated.
INLINE Tap tap_at(int pixel, uint half_step, int cells) {
  const long position = (long)(2 * pixel + 1) * half_step - 0x80000000L;
  const int whole = position >> 32;
  const int cell = clamp(whole, 0, cells - 1);
  const float t = (whole - cell) + (uint)position * 0x1p-32f;
  const float rest = 1.0f - t;
  const Tap tap = {cell, -0.5f * t * rest * rest, 0.5f * t * (1.0f + t * (4.0f - 3.0f * t)),
                   -0.5f * t * t * rest};
  return tap;
}

// By differences, so that a flat area stays exactly flat and rounding raises no peaks in it.
INLINE float blend(Tap tap, float before, float own, float next, float after) {
  return own + (tap.before * (before - own) + tap.next * (next - own) + tap.after * (after - own));
}

// How many times larger than its largest tap a blend can be.
INLINE float gain_of(Tap tap) {
  return fabs(tap.before) + fabs(tap.next) + fabs(tap.after) +
         fabs(1.0f - tap.before - tap.next - tap.after);
}

INLINE float cell_at(global const float* cells, Scale scale, int channel, int column, int row) {
  const int line = channel * scale.rows + clamp(row, 0, scale.rows - 1);
  return cells[scale.first_cell + line * scale.columns + clamp(column, 0, scale.columns - 1)];
}

INLINE float merged_value(global const float* cells, Maps maps, int channel, int x, int y) {
  float sum = 0.0f;
  UNROLL
  for (int s = 0; s < SCALES; s++) {
    const Scale scale = maps.scales[s];
    const Tap across = tap_at(x, scale.half_step, scale.columns);
    const Tap down = tap_at(y, scale.half_step, scale.rows);
    float rows[4];
    UNROLL
    for (int i = 0; i < 4; i++) {
      const int row = down.cell - 1 + i;
      rows[i] = blend(across, cell_at(cells, scale, channel, across.cell - 1, row),
                      cell_at(cells, scale, channel, across.cell, row),
                      cell_at(cells, scale, channel, across.cell + 1, row),
                      cell_at(cells, scale, channel, across.cell + 2, row));
    }
    sum += blend(down, rows[0], rows[1], rows[2], rows[3]);
  }
  return sum * (1.0f / SCALES);
}
