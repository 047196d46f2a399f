// Where in the source each destination pixel comes from. A float would be 1/256 of a pixel off at
// column 40,000, so positions are whole pixels and fractions, worked out with more bits than that.
// Mapping.java writes the structs.
#pragma once

#include "warp/filter.h"
#include "warp/vectors.h"
#include "warp/wide.h"

#define AFFINE 0
#define PERSPECTIVE 1
#define UNDISTORT 2
#define REMAP 3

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
#if LANES > 1
  // Without floor(), which PoCL builds from ten instructions. The rest is in units of 2^-23.
  const floats bounded = smaller(larger(high, -0x1p30f), 0x1p30f);
  const ints whole = convert_ints(bounded);
  const ints rest = convert_ints((bounded - convert_floats(whole) + (near ? low : 0.0f)) * 0x1p23f);
  const Coordinate coordinate = {whole + (rest >> 23), fraction_of(as_uints(rest))};
#else
  const floats far = high > 0.0f ? (floats)0x1p30f : (floats)-0x1p30f;
  const floats whole = near ? floor(high) : far;
  // The 1 rounds away what would put an exact position just before its pixel.
  const floats rest = near ? high - whole + low + 1.0f : 1.0f;
  const floats carry = floor(rest);
  const Coordinate coordinate = {convert_ints(whole) + convert_ints(carry) - 1, rest - carry};
#endif
  return coordinate;
}

INLINE Coordinate coordinate_of(Wide number) {
  return coordinate_at(high_of(number), low_of(number));
}

#if MAPPING == AFFINE
// 32 bits before the point and 64 after it.
typedef struct {
  uint whole, high, low;
} Fixed;

typedef struct {
  Fixed per_column, per_row, start;
} Linear;

typedef struct {
  Linear x, y;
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
  const ulongs fixed =
      evaluate(line, column, row) + convert_ulongs(LANE_NUMBERS) * fixed_times(line.per_column, 1);
  const Coordinate coordinate = {as_ints(convert_uints(fixed >> 32)),
                                 fraction_of(convert_uints(fixed) >> 9)};
#endif
  return coordinate;
}

INLINE Position position_of(Mapping mapping, int column, int row) {
  const Position position = {along(mapping.x, column, row), along(mapping.y, column, row)};
  return position;
}

#elif MAPPING == PERSPECTIVE
typedef struct {
  WideConstant per_column, per_row, start;
} Linear;

typedef struct {
  Linear x, y, divisor;
} Mapping;

INLINE Wide evaluate(Linear line, int column, int row) {
  const Wide row_start = plus(times(wide(line.per_row), widen(row)), wide(line.start));
  return plus(times(wide(line.per_column), widen(convert_floats(column + LANE_NUMBERS))),
              row_start);
}

INLINE Position position_of(Mapping mapping, int column, int row) {
  const Wide divisor = evaluate(mapping.divisor, column, row);
  const Position position = {coordinate_of(over(evaluate(mapping.x, column, row), divisor)),
                             coordinate_of(over(evaluate(mapping.y, column, row), divisor))};
  return position;
}

#elif MAPPING == UNDISTORT
typedef struct {
  WideConstant scale, shift;
} Axis;

typedef struct {
  Axis ray_x, ray_y;      // From a pixel of the ideal camera to its ray.
  Axis pixel_x, pixel_y;  // From a distorted ray to a pixel of the real one.
  WideConstant above[3];  // k1, k2 and k3.
  WideConstant below[3];  // k4, k5 and k6.
  WideConstant p1, p2;
  float fold_squared;  // Past this radius the model would show the picture's middle again.
} Mapping;

INLINE Wide apply(Axis axis, Wide value) {
  return plus(times(wide(axis.scale), value), wide(axis.shift));
}

INLINE Wide polynomial(WideConstant first, WideConstant second, WideConstant third, Wide r2) {
  const Wide inner = plus(times(r2, plus(times(r2, wide(third)), wide(second))), wide(first));
  return plus(times(r2, inner), widen(1.0f));
}

// The model of common/lens.h, with twice the bits.
INLINE Position position_of(Mapping lens, int column, int row) {
  const Wide x = apply(lens.ray_x, widen(convert_floats(column + LANE_NUMBERS)));
  const Wide y = apply(lens.ray_y, widen(row));
  const Wide r2 = plus(times(x, x), times(y, y));
  const Wide radial = over(polynomial(lens.above[0], lens.above[1], lens.above[2], r2),
                           polynomial(lens.below[0], lens.below[1], lens.below[2], r2));
  const Wide tangential = plus(times(wide(lens.p2), x), times(wide(lens.p1), y));
  const Wide scale = plus(radial, times(tangential, widen(2.0f)));
  const Wide u = apply(lens.pixel_x, plus(times(scale, x), times(wide(lens.p2), r2)));
  const Wide v = apply(lens.pixel_y, plus(times(scale, y), times(wide(lens.p1), r2)));
  const floats high =
      high_of(r2) > lens.fold_squared ? copysign((floats)INFINITY, high_of(x)) : high_of(u);
  const Position position = {coordinate_at(high, low_of(u)), coordinate_of(v)};
  return position;
}

#else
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
#endif

// The C++ layer passes every kind of mapping at one size.
typedef struct {
  Mapping mapping;
  int unused[36 - sizeof(Mapping) / sizeof(int)];
} PaddedMapping;

// For a kernel whose parameters end in `PaddedMapping padded MAP_PARAMETERS`.
#if MAPPING == REMAP
#define MAP_PARAMETERS \
  , global const uchar *map_x, Layout layout_x, global const uchar *map_y, Layout layout_y
#define POSITION_OF(x, y) position_of(padded.mapping, x, y, map_x, layout_x, map_y, layout_y)
#else
#define MAP_PARAMETERS
#define POSITION_OF(x, y) position_of(padded.mapping, x, y)
#endif
