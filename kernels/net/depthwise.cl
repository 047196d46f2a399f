// A convolution in which each channel has a filter of its own. A place is RUN pixels of a row.
#include "net/activation.h"
#include "net/task.h"

// `source` is the first row of one item. It is inlined with constants for the usual 3x3.
INLINE void add_taps(float8* sums, global const element* source, int pitch, Geometry g, Task task,
                     global const float8* weights, int rows, int columns, bool at_edge) {
  for (int row = 0; row < rows; row++) {
    const int y = input_position(g.y, task.row, row);
    for (int column = 0; column < columns; column++) {
      const float8 weight = weights[row * columns + column];
      UNROLL
      for (int p = 0; p < RUN; p++) {
        const int x = input_position(g.x, task.column * RUN + p, column);
        if (!at_edge || (is_inside(g.y, y) && is_inside(g.x, x))) {
          sums[p] += weight * load8(source + (y * g.x.input + x) * pitch);
        }
      }
    }
  }
}

kernel void depthwise(global element* arena, Geometry g, Slot input, global const float8* weights,
                      global const float8* bias, Activation activation, global const float8* slopes,
                      Slot output) {
  const Task task = take_task(g.batch, g.y.output, (g.x.output + RUN - 1) / RUN, output);
  const int x = task.column * RUN;
  const bool is_3x3 = g.y.taps == 3 && g.x.taps == 3;
  // On a GPU, the two paths would take turns in every group that touches an edge.
  const bool inner = SCHEDULE_CPU && is_inside(g.y, input_position(g.y, task.row, 0)) &&
                     is_inside(g.y, input_position(g.y, task.row, 2)) &&
                     is_inside(g.x, input_position(g.x, x, 0)) &&
                     is_inside(g.x, input_position(g.x, x + RUN - 1, 2));
  const int first_pixel = pixel_at(task.item, task.row, x, g.y.output, g.x.output);
  FOR_CHANNELS(channel, task) {
    global const element* source =
        arena + index_in(input, task.item * g.y.input * g.x.input, channel);
    global const float8* filter = weights + channel / 8 * g.y.taps * g.x.taps;
    float8 sums[RUN];
    UNROLL
    for (int p = 0; p < RUN; p++) {
      sums[p] = bias[channel / 8];
    }
    if (is_3x3 && inner) {
      add_taps(sums, source, input.pitch, g, task, filter, 3, 3, false);
    } else if (is_3x3) {
      add_taps(sums, source, input.pitch, g, task, filter, 3, 3, true);
    } else {
      add_taps(sums, source, input.pitch, g, task, filter, g.y.taps, g.x.taps, true);
    }
    UNROLL
    for (int p = 0; p < RUN; p++) {
      if (x + p < g.x.output) {
        store_channels(activate8(activation, sums[p], slopes[channel / 8]), arena, output,
                       first_pixel + p, channel);
      }
    }
  }
}
