// Undistortion: the model of common/lens.h, with twice the bits.
#pragma once

#include "warp/position.h"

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

// The steps from a pixel to its position, as floats.
typedef struct {
  floats x, y, r2, divisor, radial, scale;
} Trend;

INLINE Position position_of(Mapping lens, int column, int row, Trend* trend) {
  const Wide x = apply(lens.ray_x, widen(convert_floats(column + LANE_NUMBERS)));
  const Wide y = apply(lens.ray_y, widen(row));
  const Wide r2 = plus(times(x, x), times(y, y));
  const Wide divisor = polynomial(lens.below[0], lens.below[1], lens.below[2], r2);
  const Wide radial = over(polynomial(lens.above[0], lens.above[1], lens.above[2], r2), divisor);
  const Wide tangential = plus(times(wide(lens.p2), x), times(wide(lens.p1), y));
  const Wide scale = plus(radial, times(tangential, widen(2.0f)));
  const Wide u = apply(lens.pixel_x, plus(times(scale, x), times(wide(lens.p2), r2)));
  const Wide v = apply(lens.pixel_y, plus(times(scale, y), times(wide(lens.p1), r2)));
  const Trend steps = {high_of(x),       high_of(y),      high_of(r2),
                       high_of(divisor), high_of(radial), high_of(scale)};
  *trend = steps;
  const floats high =
      high_of(r2) > lens.fold_squared ? copysign((floats)INFINITY, high_of(x)) : high_of(u);
  const Position position = {coordinate_at(high, low_of(u)), coordinate_of(v)};
  return position;
}

// The slope of a polynomial's chord from one r2 to another.
INLINE floats chord(WideConstant first, WideConstant second, WideConstant third, floats from,
                    floats to) {
  return first.high + second.high * (from + to) + third.high * (from * from + to * (from + to));
}

// Each `d` is how much one step of position_of changes. No term is left out.
INLINE Shift shift_down(Mapping lens, const Trend* from, float rows) {
  const float dy = rows * lens.ray_y.scale.high;
  const floats y = from->y + dy;
  const floats dr2 = dy * (from->y + y);
  const floats r2 = from->r2 + dr2;
  const floats above = chord(lens.above[0], lens.above[1], lens.above[2], from->r2, r2);
  const floats below = chord(lens.below[0], lens.below[1], lens.below[2], from->r2, r2);
  const floats divisor = from->divisor + dr2 * below;
  const floats dscale = dr2 * (above - from->radial * below) / divisor + 2 * lens.p1.high * dy;
  // Near a pole the polynomials cancel, and floats are too short.
  const Shift shift = {
      lens.pixel_x.scale.high * (dscale * from->x + lens.p2.high * dr2),
      lens.pixel_y.scale.high * (dscale * y + from->scale * dy + lens.p1.high * dr2),
      (larger(from->r2, r2) <= lens.fold_squared) & (smaller(from->divisor, divisor) > 0.125f)};
  return shift;
}
