// Affine mappings, in fixed point.
#pragma once

#include "warp/position.h"

// 32 bits before the point and 64 after it.
typedef struct {
  uint whole, high, low;
} Fixed;

typedef struct {
  Fixed per_column, per_row, start;
} Linear;

typedef struct {
  Linear x, y;
  int has_picked_rows;  // Whether the source is just the TAPS rows that each row reads, in turn.
} Mapping;

// With 32 bits after the point. Negative numbers wrap around, as they should.
INLINE ulong fixed_times(Fixed number, uint factor) {
  return upsample(number.whole, number.high) * factor + ((ulong)number.low * factor >> 32);
}

INLINE ulong evaluate(Linear line, int column, int row) {
  return fixed_times(line.per_column, column) + fixed_times(line.per_row, row) +
         fixed_times(line.start, 1);
}

INLINE Coordinate along(Linear line, int column, int row) {
#if LANES > 1
  // In 32-bit lanes, with 31 bits of each fraction so that their sum has room for its carry.
  const ulong first = evaluate(line, column, row);
  const ulongs further = convert_ulongs(LANE_NUMBERS) * fixed_times(line.per_column, 1);
  const uints fractions = ((uint)first >> 1) + (convert_uints(further) >> 1);
  const uints pixels = (uint)(first >> 32) + convert_uints(further >> 32) + (fractions >> 31);
  const Coordinate coordinate = {as_ints(pixels), fraction_of(fractions >> 8)};
#else
  const ulong fixed = evaluate(line, column, row);
  const Coordinate coordinate = {(int)(fixed >> 32), fraction_of((uint)fixed >> 9)};
#endif
  return coordinate;
}

// Of a resize: its rows as if they were columns, so that `along` gives one in each lane.
INLINE Linear downwards(Mapping mapping) {
  const Linear line = {mapping.y.per_row, {0, 0, 0}, mapping.y.start};
  return line;
}

INLINE Position position_of(Mapping mapping, int column, int row) {
  Position position = {along(mapping.x, column, row), along(mapping.y, column, row)};
  if (LANES == 1 && mapping.has_picked_rows) {
    position.y.pixel += row * TAPS - first_tap(position.y);
  }
  return position;
}
