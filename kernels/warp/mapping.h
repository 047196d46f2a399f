// Where in the source each destination pixel comes from. A float would be 1/256 of a pixel off at
// column 40,000, so positions are whole pixels and fractions, worked out with more bits than that.
// Mapping.java writes the structs.
#pragma once

#include "warp/pixels.h"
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

// 23 bits of fraction, from the low end of a word.
INLINE floats fraction_of(uints bits) { return as_floats((bits & 0x7fffff) | 0x3f800000) - 1.0f; }

// What is not a number, or is absurdly far away, is far outside.
INLINE Coordinate coordinate_of(Wide number) {
  const ints near = fabs(number.high) < 0x1p30f;
  const floats far = number.high > 0.0f ? (floats)0x1p30f : (floats)-0x1p30f;
  const floats whole = near ? floor(number.high) : far;
  // The 1 rounds away what would put an exact position just before its pixel.
  const floats rest = near ? number.high - whole + number.low + 1.0f : 1.0f;
  const floats carry = floor(rest);
  const Coordinate coordinate = {convert_ints(whole) + convert_ints(carry) - 1, rest - carry};
  return coordinate;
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
  const ulongs fixed =
      evaluate(line, column, row) + convert_ulongs(LANE_NUMBERS) * fixed_times(line.per_column, 1);
  const Coordinate coordinate = {as_ints(convert_uints(fixed >> 32)),
                                 fraction_of(convert_uints(fixed) >> 9)};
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
  Wide u = apply(lens.pixel_x, plus(times(scale, x), times(wide(lens.p2), r2)));
  const Wide v = apply(lens.pixel_y, plus(times(scale, y), times(wide(lens.p1), r2)));
  u.high = r2.high > lens.fold_squared ? copysign((floats)INFINITY, x.high) : u.high;
  const Position position = {coordinate_of(u), coordinate_of(v)};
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
  float each[LANES];
  UNROLL
  for (int lane = 0; lane < LANES; lane++) {
    each[lane] = values[min(column + lane, layout.width - 1) * step];
  }
  return coordinate_of(widen(load_lanes(each)));
}
#endif

// The C++ layer passes every kind of mapping at one size.
typedef struct {
  Mapping mapping;
  int unused[36 - sizeof(Mapping) / sizeof(int)];
} PaddedMapping;
