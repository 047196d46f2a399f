// Perspective mappings.
#pragma once

#include "warp/position.h"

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

// How a position and its divisor change down a column, per row. The divisor's is relative.
typedef struct {
  floats x, y, divisor;
} Trend;

INLINE floats slope_of(Linear line, Linear divisor, Wide quotient) {
  return high_of(minus(wide(line.per_row), times(wide(divisor.per_row), quotient)));
}

INLINE Position position_of(Mapping mapping, int column, int row, Trend* trend) {
  const Wide divisor = evaluate(mapping.divisor, column, row);
  const Wide x = over(evaluate(mapping.x, column, row), divisor);
  const Wide y = over(evaluate(mapping.y, column, row), divisor);
  const floats inverse = 1.0f / high_of(divisor);
  trend->x = inverse * slope_of(mapping.x, mapping.divisor, x);
  trend->y = inverse * slope_of(mapping.y, mapping.divisor, y);
  trend->divisor = inverse * mapping.divisor.per_row.high;
  const Position position = {coordinate_of(x), coordinate_of(y)};
  return position;
}

INLINE Shift shift_down(Mapping mapping, const Trend* trend, float rows) {
  const floats divisor = 1.0f + rows * trend->divisor;
  const floats steps = rows / divisor;
  const Shift shift = {steps * trend->x, steps * trend->y, divisor > 0.5f};
  return shift;
}
