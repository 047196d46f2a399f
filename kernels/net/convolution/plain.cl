// Any convolution, directly. A work-item makes 8 channels of RUN consecutive pixels.
#include "net/activation.h"
#include "net/slot.h"

#define RUN 4

// The input channel that each of 8 output channels meets first.
INLINE int8 group_starts(int channel, int outputs, int groups, int group_inputs) {
  return min(channel + LANE_NUMBERS, outputs - 1) / (outputs / groups) * group_inputs;
}

INLINE float8 gather(global const element* pixel, int8 at) {
  return (float8)(load1(pixel + at.s0), load1(pixel + at.s1), load1(pixel + at.s2),
                  load1(pixel + at.s3), load1(pixel + at.s4), load1(pixel + at.s5),
                  load1(pixel + at.s6), load1(pixel + at.s7));
}

// A residual with no channels is absent.
kernel void convolve(global element* arena, Geometry g, global const Slot* inputs, int input_count,
                     int groups, global const float8* weights, global const float8* bias,
                     Slot residual, Activation activation, global const float8* slopes,
                     Slot late_residual, Slot output) {
  const int pixels = g.batch * g.y.output * g.x.output;
  const int vector = get_global_id(0) % vectors_of(output);
  const int first = get_global_id(0) / vectors_of(output) * RUN;
  if (first >= pixels) {
    return;
  }
  int group_inputs = 0;
  for (int i = 0; i < input_count; i++) {
    group_inputs += inputs[i].channels / groups;
  }
  const int channel = vector * 8;
  const int8 starts = group_starts(channel, output.channels, groups, group_inputs);
  weights += vector * g.y.taps * g.x.taps * group_inputs;

  float8 sums[RUN];
  UNROLL
  for (int p = 0; p < RUN; p++) {
    sums[p] = bias[vector];
  }
  for (int tap = 0; tap < g.y.taps * g.x.taps; tap++) {
    int sources[RUN];
    UNROLL
    for (int p = 0; p < RUN; p++) {
      const int pixel = min(first + p, pixels - 1);
      const int row = pixel / g.x.output;
      const int y = row % g.y.output * g.y.stride - g.y.pad_before + tap / g.x.taps * g.y.dilation;
      const int x =
          pixel % g.x.output * g.x.stride - g.x.pad_before + tap % g.x.taps * g.x.dilation;
      const bool inside = y >= 0 && y < g.y.input && x >= 0 && x < g.x.input;
      sources[p] = inside ? (row / g.y.output * g.y.input + y) * g.x.input + x : -1;
    }
    for (int i = 0; i < input_count; i++) {
      const Slot input = inputs[i];
      const int channels = input.channels / groups;
      for (int c = 0; c < channels; c++) {
        const float8 weight = *weights++;
        UNROLL
        for (int p = 0; p < RUN; p++) {
          if (sources[p] >= 0) {
            global const element* source = arena + index_in(input, sources[p], c);
            sums[p] += weight * (groups == 1 ? (float8)load1(source) : gather(source, starts));
          }
        }
      }
    }
  }

  for (int p = 0; p < min(RUN, pixels - first); p++) {
    float8 result = sums[p];
    if (residual.channels > 0) {
      result += load8(arena + index_in(residual, first + p, channel));
    }
    result = activate8(activation, result, slopes[vector]);
    if (late_residual.channels > 0) {
      result += load8(arena + index_in(late_residual, first + p, channel));
    }
    store_channels(result, arena, output, first + p, channel);
  }
}
