// Mappings that are looked up in images of floats.
#pragma once

#include "warp/position.h"

// In floats. One map may hold both coordinates.
typedef struct {
  int pixel_step;
  int y_offset;
} Mapping;

INLINE Coordinate look_up(global const uchar* map, Layout layout, int step, int column, int row) {
  global const float* values = (global const float*)(map + row_start(layout, row));
#if LANES > 1
  // Of a map that holds both, this reads one float more than it needs.
  if (column + LANES + step - 1 <= layout.width) {
    global const LooseWords* words = (global const LooseWords*)(values + column * step);
    will_read((global const uchar*)words + 2L * layout.stride, 2 * sizeof(uints));
    const uints bits =
        step == 1 ? words[0].value : (uints)(words[0].value.even, words[1].value.even);
    return coordinate_at(as_floats(bits), 0.0f);
  }
#endif
  float each[LANES];
  UNROLL
  for (int lane = 0; lane < LANES; lane++) {
    each[lane] = values[min(column + lane, layout.width - 1) * step];
  }
  return coordinate_at(load_lanes(each), 0.0f);
}

INLINE Position position_of(Mapping mapping, int column, int row, global const uchar* map_x,
                            Layout layout_x, global const uchar* map_y, Layout layout_y) {
  const Position position = {
      look_up(map_x, layout_x, mapping.pixel_step, column, row),
      look_up(map_y + mapping.y_offset * sizeof(float), layout_y, mapping.pixel_step, column, row)};
  return position;
}
