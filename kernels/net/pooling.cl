// The maximum or the average of each window. The host defines the POOL_ numbers.
#include "net/task.h"

// A GPU would otherwise wait for each load before it starts the next.
#define TAPS_AT_ONCE (SCHEDULE_CPU ? 1 : 9)

// How many taps of a window lie before the input position `end`.
INLINE int taps_before(Axis axis, int position, int end) {
  const int room = end - input_position(axis, position, 0);
  return clamp(axis.dilation == 1 ? room : (room + axis.dilation - 1) / axis.dilation, 0,
               axis.taps);
}

INLINE int2 taps_inside(Axis axis, int position) {
  return (int2)(taps_before(axis, position, 0), taps_before(axis, position, axis.input));
}

kernel void pool(global element* arena, Geometry g, Slot input, int kind, Slot output) {
  const Task task = take_task(g.batch, g.y.output, g.x.output, output);
  const int2 rows = taps_inside(g.y, task.row);
  const int2 columns = taps_inside(g.x, task.column);
  const float divisor = kind == POOL_PADDED_AVERAGE
                            ? (float)taps_before(g.y, task.row, g.y.input + g.y.pad_after) *
                                  taps_before(g.x, task.column, g.x.input + g.x.pad_after)
                            : (rows.y - rows.x) * (columns.y - columns.x);
  const int pixel = pixel_at(task.item, task.row, task.column, g.y.output, g.x.output);
  FOR_CHANNELS(channel, task) {
    float8 result = kind == POOL_MAXIMUM ? -FLT_MAX : 0.0f;
    int2 tap = (int2)(columns.x, columns.x < columns.y ? rows.x : rows.y);
    while (tap.y < rows.y) {
      UNROLL
      for (int i = 0; i < TAPS_AT_ONCE; i++) {
        const int y = input_position(g.y, task.row, min(tap.y, rows.y - 1));
        const int x = input_position(g.x, task.column, tap.x);
        const float8 value = load8(
            arena + index_in(input, pixel_at(task.item, y, x, g.y.input, g.x.input), channel));
        const float8 next = kind == POOL_MAXIMUM ? larger(result, value) : result + value;
        result = tap.y < rows.y ? next : result;
        tap = tap.x + 1 < columns.y ? (int2)(tap.x + 1, tap.y) : (int2)(columns.x, tap.y + 1);
      }
    }
    store_channels(kind == POOL_MAXIMUM ? result : result / divisor, arena, output, pixel, channel);
  }
}
