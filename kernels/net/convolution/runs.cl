// Convolution on a CPU. A work-item takes one block's weights over several runs of consecutive
// pixels, while they are in the cache.
#include "net/convolution/run_sums.h"

// `zeros` stands in for the pixels of the padding.
INLINE void add_taps(Sums* sums, global const element* arena, Geometry g, int first_pixel,
                     global const Slot* inputs, int input_count, global const element* zeros,
                     global const float16* weights) {
  int lefts[RUN], tops[RUN], image_rows[RUN];
  int x = first_pixel % g.x.output;
  int y = first_pixel / g.x.output % g.y.output;
  int image = first_pixel / g.x.output / g.y.output;
  for (int p = 0; p < RUN; p++) {
    lefts[p] = x * g.x.stride - g.x.pad_before;
    tops[p] = y * g.y.stride - g.y.pad_before;
    image_rows[p] = min(image, g.batch - 1) * g.y.input;
    x = x + 1 == g.x.output ? 0 : x + 1;
    y = x > 0 ? y : (y + 1 == g.y.output ? 0 : y + 1);
    image += x == 0 && y == 0;
  }
  for (int down = 0; down < g.y.taps * g.y.dilation; down += g.y.dilation) {
    for (int across = 0; across < g.x.taps * g.x.dilation; across += g.x.dilation) {
      for (int i = 0; i < input_count; i++) {
        global const element* pixels[RUN];
        UNROLL
        for (int p = 0; p < RUN; p++) {
          const uint row = tops[p] + down;
          const uint column = lefts[p] + across;
          pixels[p] =
              row < g.y.input && column < g.x.input
                  ? arena + index_in(inputs[i], (image_rows[p] + row) * g.x.input + column, 0)
                  : zeros;
        }
        add_channels(sums, pixels, inputs[i].channels, weights);
        weights += inputs[i].channels * VECTORS;
      }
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
  const Ending ending = *entry;
  global const Slot* inputs = (global const Slot*)(entry + 1);
  const int first_channel = get_global_id(0) % blocks * BLOCK;
  const int channels = min(BLOCK, ending.output.channels - first_channel);
  const size_t block = member * blocks + get_global_id(0) % blocks;
  weights += block * g.y.taps * g.x.taps * depth * VECTORS;
  constants += block * 2 * VECTORS;

  const int start = get_global_id(0) / blocks * item_pixels;
  const int end = min(start + item_pixels, g.batch * g.y.output * g.x.output);
  for (int first = start; first < end; first += RUN) {
    Sums sums;
    UNROLL
    for (int i = 0; i < RUN * VECTORS; i++) {
      sums.vector[i / VECTORS][i % VECTORS] = constants[i % VECTORS];
    }
    add_taps(&sums, arena, g, first, inputs, input_count, zeros, weights);

    // A copy, since indexing the sums themselves in a loop would keep them out of registers.
    float8 results[RUN][2 * VECTORS];
    UNROLL
    for (int i = 0; i < RUN * VECTORS; i++) {
      results[i / VECTORS][i % VECTORS * 2] = sums.vector[i / VECTORS][i % VECTORS].lo;
      results[i / VECTORS][i % VECTORS * 2 + 1] = sums.vector[i / VECTORS][i % VECTORS].hi;
    }
    global const float8* slopes = (global const float8*)(constants + VECTORS);
    for (int p = 0; p < min(RUN, end - first); p++) {
      for (int v = 0; 8 * v < channels; v++) {
        finish(arena, ending, results[p][v], slopes[v], first + p, first_channel + 8 * v);
      }
    }
  }
}
