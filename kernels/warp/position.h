// A place in the source. A float would be 1/256 of a pixel off at column 40,000, so positions are
// whole pixels and fractions.
#pragma once

#include "warp/filter.h"
#include "warp/wide.h"

typedef struct {
  ints pixel;
  floats fraction;
} Coordinate;

typedef struct {
  Coordinate x, y;
} Position;

INLINE ints first_tap(Coordinate coordinate) {
  return TAPS == 1 ? coordinate.pixel + ((coordinate.fraction >= 0.5f) & 1)
                   : coordinate.pixel - TAPS_BEFORE;
}

// 23 bits of fraction, from the low end of a word.
INLINE floats fraction_of(uints bits) { return as_floats((bits & 0x7fffff) | 0x3f800000) - 1.0f; }

// What is not a number, or is absurdly far away, is far outside.
INLINE Coordinate coordinate_at(floats high, floats low) {
  const ints near = fabs(high) < 0x1p30f;
  // Without floor(), which PoCL builds from ten instructions. The rest is in units of 2^-23, and
  // truncating it drops what would put an exact position just before its pixel.
  const floats bounded = smaller(larger(high, -0x1p30f), 0x1p30f);
  const ints whole = convert_ints(bounded);
  const ints rest = convert_ints((bounded - convert_floats(whole) + (near ? low : 0.0f)) * 0x1p23f);
  const Coordinate coordinate = {whole + (rest >> 23), fraction_of(as_uints(rest))};
  return coordinate;
}

INLINE Coordinate coordinate_of(Wide number) {
  return coordinate_at(high_of(number), low_of(number));
}

// From one position to another, in pixels.
typedef struct {
  floats x, y;
  ints is_sound;  // Whether the two are right to nearly all of a float's bits.
} Shift;
