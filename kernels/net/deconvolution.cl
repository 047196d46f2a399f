// A transposed convolution: each result gathers the inputs whose taps land on it.
#include "net/activation.h"
#include "net/task.h"

// The input position whose tap lands on an output position, or -1.
INLINE int source_of(Axis axis, int position, int tap) {
  const int spread = position + axis.pad_before - tap * axis.dilation;
  return spread >= 0 && spread % axis.stride == 0 && spread / axis.stride < axis.input
             ? spread / axis.stride
             : -1;
}

// What 8 output channels read, given where their groups start.
INLINE float8 load_for_groups(global const element* pixel, int8 starts) {
  if (starts.s0 == starts.s7) {
    return load1(pixel + starts.s0);
  }
  int at[8];
  float values[8];
  vstore8(starts, 0, at);
  UNROLL
  for (int lane = 0; lane < 8; lane++) {
    values[lane] = load1(pixel + at[lane]);
  }
  return vload8(0, values);
}

kernel void deconvolve(global element* arena, Geometry g, Slot input, global const float8* weights,
                       global const float8* bias, Activation activation,
                       global const float8* slopes, Slot output, int groups) {
  const Task task = take_task(g.batch, g.y.output, g.x.output, output);
  const int group_inputs = input.channels / groups;
  const bool is_depthwise = groups == input.channels && groups == output.channels;
  const int pixel = pixel_at(task.item, task.row, task.column, g.y.output, g.x.output);
  FOR_CHANNELS(channel, task) {
    int8 starts = 0;
    if (groups > 1 && !is_depthwise) {
      starts = min(channel + LANE_NUMBERS, (int8)(output.channels - 1)) /
               (output.channels / groups) * group_inputs;
    }
    float8 sum = bias[channel / 8];
    for (int row = 0; row < g.y.taps; row++) {
      const int y = source_of(g.y, task.row, row);
      for (int column = 0; y >= 0 && column < g.x.taps; column++) {
        const int x = source_of(g.x, task.column, column);
        if (x < 0) {
          continue;
        }
        global const element* source =
            arena + index_in(input, pixel_at(task.item, y, x, g.y.input, g.x.input), 0);
        global const float8* filter =
            weights + ((channel / 8 * g.y.taps + row) * g.x.taps + column) * group_inputs;
        for (int c = 0; c < group_inputs; c++) {
          sum += filter[c] *
                 (is_depthwise ? load8(source + channel) : load_for_groups(source + c, starts));
        }
      }
    }
    store_channels(activate8(activation, sum, slopes[channel / 8]), arena, output, pixel, channel);
  }
}
