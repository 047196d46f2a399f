// A work-item handles LANES neighbours in a row at once. A mask is what comparisons of lanes give.
// Only ?:, !, && and || read it, as true is 1 in a scalar and -1 in a vector.
#pragma once

#define LANES (SCHEDULE_CPU ? 8 : 1)

#include "common/image.h"
#include "common/lanes.h"

typedef ints mask;

#if LANES == 1
typedef ushort ushorts;
#define convert_ushorts convert_ushort
#define gather_lanes(from, at) (from)[at]
INLINE bool any_lane(mask lanes) { return lanes; }
#else
typedef ushort8 ushorts;
#define convert_ushorts convert_ushort8
#define gather_lanes(from, at)                                                           \
  {                                                                                      \
    (from)[(at).s0], (from)[(at).s1], (from)[(at).s2], (from)[(at).s3], (from)[(at).s4], \
        (from)[(at).s5], (from)[(at).s6], (from)[(at).s7]                                \
  }
INLINE bool any_lane(mask lanes) { return as_ulong(convert_char8(lanes)) != 0; }
#endif

// A loop over this work-item's positions, where x is the first lane's column. The item has
// ROWS_PER_ITEM rows: all their columns on a CPU, and one column on a GPU.
#define FOR_EACH_POSITION(x, y, columns, rows)                                                  \
  for (int y = get_global_id(1) * ROWS_PER_ITEM, y##_end = min(y + ROWS_PER_ITEM, (int)(rows)); \
       y < y##_end; y++)                                                                        \
    for (int x = get_global_id(0) * LANES, x##_first = 1;                                       \
         x < (columns) && (SCHEDULE_CPU || x##_first);                                          \
         x += get_global_size(0) * LANES, x##_first = 0)

// A loop over the lanes that are inside a row.
#define FOR_EACH_LANE(lane, x, columns) \
  for (int lane = 0; lane < LANES && (x) + lane < (columns); lane++)
