// Convolution on a CPU. A work-item takes one block's weights over several runs of consecutive
// pixels, while they are in the cache.
#include "net/convolution/run_sums.h"

// Where the windows of a run's pixels start. Surplus pixels repeat those of the last image.
typedef struct {
  int lefts[RUN], tops[RUN], image_rows[RUN];
  bool touch_padding;
} Windows;

INLINE bool touches_padding(Axis axis, int start) {
  return start < 0 || start + (axis.taps - 1) * axis.dilation >= axis.input;
}

// `next` is a pixel's x, y and image, and moves on by a run.
INLINE Windows take_windows(Geometry g, int* next) {
  Windows windows;
  windows.touch_padding = false;
  UNROLL
  for (int p = 0; p < RUN; p++) {
    windows.lefts[p] = next[0] * g.x.stride - g.x.pad_before;
    windows.tops[p] = next[1] * g.y.stride - g.y.pad_before;
    windows.image_rows[p] = next[2] * g.y.input;
    windows.touch_padding |=
        touches_padding(g.x, windows.lefts[p]) | touches_padding(g.y, windows.tops[p]);
    if (++next[0] == g.x.output) {
      next[0] = 0;
      if (++next[1] == g.y.output) {
        next[1] = 0;
        next[2] = min(next[2] + 1, g.batch - 1);
      }
    }
  }
  return windows;
}

// One input's share of the sums. It is inlined with and without `zeros`, which stands in for the
// pixels of the padding.
INLINE void add_taps(Sums* sums, global const element* arena, Geometry g, const Windows* windows,
                     Slot input, global const float16* weights, int tap_pitch, bool padded,
                     global const element* zeros) {
  global const element* corners[RUN];
  UNROLL
  for (int p = 0; p < RUN; p++) {
    const long row = windows->image_rows[p] + windows->tops[p];
    corners[p] = arena + input.offset + (row * g.x.input + windows->lefts[p]) * input.pitch;
  }
  for (int down = 0; down < g.y.taps * g.y.dilation; down += g.y.dilation) {
    for (int across = 0; across < g.x.taps * g.x.dilation; across += g.x.dilation) {
      global const element* pixels[RUN];
      UNROLL
      for (int p = 0; p < RUN; p++) {
        const uint row = windows->tops[p] + down;
        const uint column = windows->lefts[p] + across;
        pixels[p] = padded && (row >= g.y.input || column >= g.x.input)
                        ? zeros
                        : corners[p] + ((long)down * g.x.input + across) * input.pitch;
      }
      add_channels(sums, pixels, input.channels, weights);
      weights += tap_pitch;
    }
  }
}

// Two kinds cover nearly all layers. Without an activation the slopes are 1.
INLINE Activation generalized(Activation f) {
  if (f.kind == ACTIVATION_RELU) {
    return (Activation){ACTIVATION_CLIP, 0.0f, INFINITY};
  }
  return f.kind == ACTIVATION_NONE ? (Activation){ACTIVATION_PRELU, 0.0f, 0.0f} : f;
}

// It is inlined with constants for those kinds, which takes the choice out of the loop.
INLINE void finish_run(global element* arena, Ending ending, int kind,
                       float8 results[][2 * VECTORS], global const float8* slopes, int first_pixel,
                       int pixels, int first_channel) {
  ending.activation.kind = kind;
  for (int v = 0; v < min(2 * VECTORS, vectors_of(ending.output) - first_channel / 8); v++) {
#pragma unroll 1
    for (int p = 0; p < pixels; p++) {
      finish(arena, ending, results[p][v], slopes[v], first_pixel + p, first_channel + 8 * v);
    }
  }
}

// The second dimension counts the members.
// Weights are [member][block][tap][input channel][output channel], with room for `depth` inputs.
kernel void convolve_runs(global element* arena, Geometry g, int item_pixels, int blocks, int depth,
                          int input_count, global const int* table, global const element* zeros,
                          global const float16* weights, global const float16* constants) {
  const int member = get_global_id(1);
  global const Ending* entry = ending_of(table, member, input_count);
  Ending ending = *entry;
  ending.activation = generalized(ending.activation);
  const int kind = ending.activation.kind;
  global const Slot* inputs = (global const Slot*)(entry + 1);
  const int first_channel = get_global_id(0) % blocks * BLOCK;
  const size_t block = member * blocks + get_global_id(0) % blocks;
  weights += block * g.y.taps * g.x.taps * depth * VECTORS;
  constants += block * 2 * VECTORS;

  int input_channels = 0;
  for (int i = 0; i < input_count; i++) {
    input_channels += inputs[i].channels;
  }

  const int start = get_global_id(0) / blocks * item_pixels;
  const int end = min(start + item_pixels, g.batch * g.y.output * g.x.output);
  int next[] = {start % g.x.output, start / g.x.output % g.y.output,
                start / g.x.output / g.y.output};
  for (int first = start; first < end; first += RUN) {
    Sums sums;
    UNROLL
    for (int i = 0; i < RUN * VECTORS; i++) {
      sums.vector[i / VECTORS][i % VECTORS] = constants[i % VECTORS];
    }
    const Windows windows = take_windows(g, next);
    const int tap_pitch = input_channels * VECTORS;
    global const float16* own = weights;
    for (int i = 0; i < input_count; own += inputs[i++].channels * VECTORS) {
      if (windows.touch_padding) {
        add_taps(&sums, arena, g, &windows, inputs[i], own, tap_pitch, true, zeros);
      } else {
        add_taps(&sums, arena, g, &windows, inputs[i], own, tap_pitch, false, zeros);
      }
    }

    // A copy, since indexing the sums themselves in a loop would keep them out of registers.
    float8 results[RUN][2 * VECTORS];
    UNROLL
    for (int i = 0; i < RUN * VECTORS; i++) {
      results[i / VECTORS][i % VECTORS * 2] = sums.vector[i / VECTORS][i % VECTORS].lo;
      results[i / VECTORS][i % VECTORS * 2 + 1] = sums.vector[i / VECTORS][i % VECTORS].hi;
    }
    global const float8* slopes = (global const float8*)(constants + VECTORS);
    const int pixels = min(RUN, end - first);
    if (kind == ACTIVATION_PRELU) {
      finish_run(arena, ending, ACTIVATION_PRELU, results, slopes, first, pixels, first_channel);
    } else if (kind == ACTIVATION_CLIP) {
      finish_run(arena, ending, ACTIVATION_CLIP, results, slopes, first, pixels, first_channel);
    } else {
      finish_run(arena, ending, kind, results, slopes, first, pixels, first_channel);
    }
  }
}
