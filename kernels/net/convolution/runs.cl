// Convolution on a CPU. The sums of RUN consecutive pixels and one block of channels stay in
// registers, and a work-item takes a block's weights over several runs while they are in the cache.
#include "net/convolution/ending.h"

#define BLOCK (16 * VECTORS)

typedef struct {
  float16 vector[RUN][VECTORS];
} Sums;

// Adds `count` input channels, a multiple of 8 unless they are the last of their slot.
INLINE void add_channels(Sums* sums, global const element* const* pixels, int count,
                         global const float16* weights) {
#if HALF
  for (int first = 0; first < count; first += 8) {
    float values[RUN][8];
    UNROLL
    for (int p = 0; p < RUN; p++) {
      vstore8(load8(pixels[p] + first), 0, values[p]);
    }
#define VALUE(p, c) values[p][(c)-first]
    for (int c = first; c < min(count, first + 8); c++) {
#else
  {
#define VALUE(p, c) pixels[p][c]
#pragma unroll 2
    for (int c = 0; c < count; c++) {
#endif
      UNROLL
      for (int p = 0; p < RUN; p++) {
        UNROLL
        for (int v = 0; v < VECTORS; v++) {
          sums->vector[p][v] += VALUE(p, c) * weights[c * VECTORS + v];
        }
      }
    }
  }
}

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

// The second dimension counts the members. For each, the table has an Ending and then the inputs.
// Weights are [member][block][tap][input channel][output channel], with room for `depth` inputs.
kernel void convolve_runs(global element* arena, Geometry g, int item_pixels, int blocks, int depth,
                          int input_count, global const int* table, global const element* zeros,
                          global const float16* weights, global const float16* constants) {
  const int member = get_global_id(1);
  table += member * (sizeof(Ending) + input_count * sizeof(Slot)) / sizeof(int);
  const Ending ending = *(global const Ending*)table;
  global const Slot* inputs = (global const Slot*)(table + sizeof(Ending) / sizeof(int));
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
