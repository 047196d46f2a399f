// Wide numbers are slow, so a column has them only at an anchor. The pixels below it add a shift
// in floats, which is short enough to be right to 1/4000 of a pixel. That is a sixteenth of a level
// when bytes are blended; finer samples and nearest pixels would show it, and are not ANCHORED.
#pragma once

#define MAX_SHIFT 128.0f
// A float from 512 to 1024 has SHIFT_BITS after the point.
#define SHIFT_BIAS 768.0f
#define SHIFT_BITS 14

typedef struct {
  int row;
  Position position;
  Trend trend;
} Anchor;

INLINE Coordinate shifted(Coordinate coordinate, floats shift) {
  const uints bits = as_uints(coordinate.fraction + shift + SHIFT_BIAS);
  const Coordinate result = {
      coordinate.pixel + as_ints((bits >> SHIFT_BITS) - (as_uint(SHIFT_BIAS) >> SHIFT_BITS)),
      fraction_of(bits << (23 - SHIFT_BITS))};
  return result;
}

// Moves the anchor to this pixel if it is too far away.
INLINE Position position_from(Anchor* anchor, Mapping mapping, int column, int row) {
  if (ANCHORED && anchor->row != NO_ROW) {
    const Shift shift = shift_down(mapping, &anchor->trend, row - anchor->row);
    if (in_every_lane(shift.is_sound & (fabs(shift.x) + fabs(shift.y) < MAX_SHIFT))) {
      const Position position = {shifted(anchor->position.x, shift.x),
                                 shifted(anchor->position.y, shift.y)};
      return position;
    }
  }
  anchor->row = row;
  anchor->position = position_of(mapping, column, row, &anchor->trend);
  return anchor->position;
}
