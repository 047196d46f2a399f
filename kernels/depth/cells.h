// The z-buffer. A cell is the square between four pixel centres, and holds the key of the nearest
// sample that landed in it. The samples within a pixel's reach are then those of its four cells, so
// one atomic minimum a sample does the work of four. Cell (x, y) has pixel (x, y) at its lower
// right.
#pragma once

#include "depth/rig.h"

// A key is a float's low exponent bits and mantissa, then the sample's place in the cell.
#if FLOAT_DEPTH
#define PLACE_BITS 2  // Leaves the whole mantissa.
#define MIN_DEPTH 0x1p-16f
#define MAX_DEPTH 0x1p15f
#else
#define PLACE_BITS 5  // Leaves a quarter of a unit at 65535.
#define MIN_DEPTH 0.5f
#define MAX_DEPTH 65535.5f
#endif

#define DROPPED_BITS (2 * PLACE_BITS - 4)
#define PLACES ((1u << PLACE_BITS) - 1)
#define EMPTY 0xffffffffu

typedef struct {
  ints cell;
  uints key;
} Entry;

// Place 0 is the cell's edge exactly; the others are the middles of PLACES equal parts.
INLINE uints place_of(floats snapped, ints cell) {
  const floats fraction = snapped - convert_floats(cell) - 2 * SNAP;
  return as_uints(convert_ints(fraction * (float)PLACES + 0.9999f));
}

INLINE floats fraction_of(uints place) {
  return larger((convert_floats(as_ints(place)) - 0.5f) * (1.0f / PLACES), 0.0f);
}

// The cell is -1 for a sample that is not valid or reaches no pixel.
INLINE Entry entry_of(mask valid, LensPoint pixel, floats depth, Layout output, int cell_stride) {
  const floats x = pixel.x + (1.0f + SNAP);
  const floats y = pixel.y + (1.0f + SNAP);
  const mask kept = valid && x > 0.0f && x < (float)(output.width + 1) && y > 0.0f &&
                    y < (float)(output.height + 1);
  const ints column = convert_ints(kept ? x : 0.0f);
  const ints row = convert_ints(kept ? y : 0.0f);
  const uint rounding = (1u << DROPPED_BITS) / 2;
  const uints rank = (as_uints(depth) - as_uint(MIN_DEPTH) + rounding) >> DROPPED_BITS;
  return (Entry){kept ? row * cell_stride + column : -1,
                 rank << (2 * PLACE_BITS) | place_of(kept ? y : 0.0f, row) << PLACE_BITS |
                     place_of(kept ? x : 0.0f, column)};
}

// A sample as one pixel sees it. An absent one is infinitely deep.
typedef struct {
  floats depth;
  floats dx, dy;  // Distances from the pixel's centre.
} Neighbor;

INLINE Neighbor neighbor_of(uints key, bool left, bool above) {
  const uints place_x = key & PLACES;
  const uints place_y = key >> PLACE_BITS & PLACES;
  mask absent = key == EMPTY;
  // A sample on a pixel's centre does not reach the next pixel.
  if (left) {
    absent = absent || place_x == 0u;
  }
  if (above) {
    absent = absent || place_y == 0u;
  }
  const floats depth = as_floats((key >> (2 * PLACE_BITS) << DROPPED_BITS) + as_uint(MIN_DEPTH));
  return (Neighbor){absent ? INFINITY : depth,
                    left ? 1.0f - fraction_of(place_x) : fraction_of(place_x),
                    above ? 1.0f - fraction_of(place_y) : fraction_of(place_y)};
}

typedef struct {
  Neighbor upper_left, upper_right, lower_left, lower_right;
  floats nearest;
  floats limit;  // The samples in front of this are on the nearest surface.
} Neighbors;

INLINE mask has_neighbors(global const uint* cell, int cell_stride) {
  return (load_lanes(cell) & load_lanes(cell + 1) & load_lanes(cell + cell_stride) &
          load_lanes(cell + cell_stride + 1)) != EMPTY;
}

INLINE Neighbors neighbors_of(const Rig* rig, global const uint* cell, int cell_stride) {
  Neighbors around = {neighbor_of(load_lanes(cell), true, true),
                      neighbor_of(load_lanes(cell + 1), false, true),
                      neighbor_of(load_lanes(cell + cell_stride), true, false),
                      neighbor_of(load_lanes(cell + cell_stride + 1), false, false)};
  around.nearest = smaller(smaller(around.upper_left.depth, around.upper_right.depth),
                           smaller(around.lower_left.depth, around.lower_right.depth));
  around.limit = around.nearest * (1.0f + rig->surface_thickness);
  return around;
}

// The samples in the cells diagonally beyond a pixel's four. Those past a row's ends are empty.
INLINE Neighbors neighbors_beyond(global const uint* cells, int cell_stride, int x, int y,
                                  int height) {
  const int above = max(y - 1, 0) * cell_stride + x;
  const int below = min(y + 2, height) * cell_stride + x;
  return (Neighbors){neighbor_of(load_lanes(cells + max(above - 1, 0)), false, false),
                     neighbor_of(load_lanes(cells + above + 2), false, false),
                     neighbor_of(load_lanes(cells + below - 1), false, false),
                     neighbor_of(load_lanes(cells + below + 2), false, false)};
}
