// 3x3 convolution on a CPU by Winograd's F(4x4, 3x3), with a quarter of the multiplications. The
// 6x6 inputs under a tile of 4x4 outputs become 36 points, and each point is a 1x1 convolution.
// Evaluating at +-NEAR and +-FAR loses far fewer bits than at the usual +-1 and +-2.
#include "net/convolution/run_sums.h"

#define POINTS 36

// With dilation, a tile's pixels lie that far apart, and tiles interleave.
typedef struct {
  int image, y, x;
} Corner;

INLINE int tiles_along(Axis axis) {
  return axis.dilation * (((axis.output + axis.dilation - 1) / axis.dilation + 3) / 4);
}

INLINE int start_of(Axis axis, int tile) {
  return tile / axis.dilation * 4 * axis.dilation + tile % axis.dilation;
}

INLINE Corner corner_of(Geometry g, int tile) {
  const int row = tile / tiles_along(g.x);
  const Corner corner = {row / tiles_along(g.y), start_of(g.y, row % tiles_along(g.y)),
                         start_of(g.x, tile % tiles_along(g.x))};
  return corner;
}

// Both transforms work in place, on six values that are `step` apart.
INLINE void to_points(float8* d, int step) {
  const float8 near_even = d[4 * step] - FAR * FAR * d[2 * step];
  const float8 near_odd = d[3 * step] - FAR * FAR * d[step];
  const float8 far_even = d[4 * step] - NEAR * NEAR * d[2 * step];
  const float8 far_odd = d[3 * step] - NEAR * NEAR * d[step];
  d[0] = near_even - NEAR * NEAR * (d[2 * step] - FAR * FAR * d[0]);
  d[5 * step] -= FAR * FAR * d[3 * step] + NEAR * NEAR * near_odd;
  d[step] = near_even + NEAR * near_odd;
  d[2 * step] = near_even - NEAR * near_odd;
  d[3 * step] = far_even + FAR * far_odd;
  d[4 * step] = far_even - FAR * far_odd;
}

INLINE void to_outputs(float8* m, int step) {
  const float8 near_even = m[step] + m[2 * step];
  const float8 near_odd = m[step] - m[2 * step];
  const float8 far_even = m[3 * step] + m[4 * step];
  const float8 far_odd = m[3 * step] - m[4 * step];
  m[0] += near_even + far_even;
  m[step] = NEAR * near_odd + FAR * far_odd;
  m[2 * step] = NEAR * NEAR * near_even + FAR * FAR * far_even;
  m[3 * step] = NEAR * NEAR * NEAR * near_odd + FAR * FAR * FAR * far_odd + m[5 * step];
}

INLINE void spread_tile(global const float* arena, Geometry g, Corner corner, Slot input,
                        global float* points, int point_pitch) {
  int starts[POINTS];
  for (int i = 0; i < POINTS; i++) {
    const uint y = corner.y + i / 6 * g.y.dilation - g.y.pad_before;
    const uint x = corner.x + i % 6 * g.x.dilation - g.x.pad_before;
    const bool inside = y < g.y.input && x < g.x.input;
    starts[i] = inside ? index_in(input, (corner.image * g.y.input + y) * g.x.input + x, 0) : -1;
  }
  for (int channel = 0; channel < input.channels; channel += 8) {
    float8 values[POINTS];
    UNROLL
    for (int i = 0; i < POINTS; i++) {
      values[i] = starts[i] < 0 ? 0.0f : load8(arena + starts[i] + channel);
      if (i % 6 == 5) {
        to_points(values + i - 5, 1);
      }
    }
    UNROLL
    for (int x = 0; x < 6; x++) {
      to_points(values + x, 6);
      UNROLL
      for (int i = x; i < POINTS; i += 6) {
        store8(values[i], points + i * point_pitch + channel);
      }
    }
  }
}

// One point of some tiles. What a run makes of its surplus tiles is never read.
INLINE void multiply_point(global const float* inputs, int tiles, int depth, int channels,
                           global const float16* weights, global float16* products) {
  for (int first = 0; first < tiles; first += RUN) {
    global const float* rows[RUN];
    UNROLL
    for (int p = 0; p < RUN; p++) {
      rows[p] = inputs + (size_t)(first + p) * depth;
    }
    Sums sums = {{{0}}};
    add_channels(&sums, rows, channels, weights);
    UNROLL
    for (int i = 0; i < RUN * VECTORS; i++) {
      products[first * VECTORS + i] = sums.vector[i / VECTORS][i % VECTORS];
    }
  }
}

// For 8 channels.
INLINE void finish_tile(global float* arena, Geometry g, Corner corner, Ending ending,
                        global const float* products, int point_pitch, float8 biases, float8 slopes,
                        int channel) {
  float8 values[POINTS];
  UNROLL
  for (int i = 0; i < POINTS; i++) {
    values[i] = load8(products + i * point_pitch);
    if (i % 6 == 5) {
      to_outputs(values + i - 5, 1);
    }
  }
  UNROLL
  for (int x = 0; x < 4; x++) {
    to_outputs(values + x, 6);
  }
#pragma unroll 1
  for (int i = 0; i < 16; i++) {
    const int y = corner.y + i / 4 * g.y.dilation;
    const int x = corner.x + i % 4 * g.x.dilation;
    if (y < g.y.output && x < g.x.output) {
      finish(arena, ending, values[i / 4 * 6 + i % 4] + biases, slopes,
             (corner.image * g.y.output + y) * g.x.output + x, channel);
    }
  }
}

// The second dimension counts the members. Each work-item has scratch memory of its own, which for
// each point holds the inputs of a batch of tiles, and then their products for one block.
kernel void convolve_by_winograd(global float* arena, Geometry g, int scratch, int batch,
                                 int point_pitch, int blocks, int depth, int input_count,
                                 global const int* table, global const float16* weights,
                                 global const float8* constants) {
  const int member = get_global_id(1);
  global const Ending* entry = ending_of(table, member, input_count);
  const Ending ending = *entry;
  global const Slot* inputs = (global const Slot*)(entry + 1);
  global float* points =
      arena + scratch + (member * get_global_size(0) + get_global_id(0)) * POINTS * point_pitch;
  global float* products = points + batch * depth;

  const long all_tiles = g.batch * tiles_along(g.y) * tiles_along(g.x);
  const int end = all_tiles * (get_global_id(0) + 1) / get_global_size(0);
  for (int first = all_tiles * get_global_id(0) / get_global_size(0); first < end; first += batch) {
    const int tiles = min(batch, end - first);
    int channels = 0;
    for (int i = 0; i < input_count; i++) {
      for (int tile = 0; tile < tiles; tile++) {
        spread_tile(arena, g, corner_of(g, first + tile), inputs[i],
                    points + tile * depth + channels, point_pitch);
      }
      channels += 8 * vectors_of(inputs[i]);
    }
    for (int block = 0; block < blocks; block++) {
      const size_t own = member * blocks + block;
      for (int point = 0; point < POINTS; point++) {
        multiply_point(points + point * point_pitch, tiles, depth, channels,
                       weights + (own * POINTS + point) * depth * VECTORS,
                       (global float16*)(products + point * point_pitch));
      }
      global const float8* biases = constants + own * 2 * BLOCK / 8;
      for (int tile = 0; tile < tiles; tile++) {
        const Corner corner = corner_of(g, first + tile);
        for (int c = 0; c < min(BLOCK, ending.output.channels - block * BLOCK); c += 8) {
          finish_tile(arena, g, corner, ending, products + tile * BLOCK + c, point_pitch,
                      biases[c / 8], biases[(BLOCK + c) / 8], block * BLOCK + c);
        }
      }
    }
  }
}
