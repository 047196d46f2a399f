// What both kinds of tensor compute. Java's Operation enum defines the OP_ numbers, and the
// including file defines Values, a vector of floats.
#pragma once

#include "common/image.h"

// Fusing differs between kernels and compilers, and every storage must give the same bits.
#pragma OPENCL FP_CONTRACT OFF

// `second` is the other tensor's value, for the operations that have one.
static inline Values operate(int operation, float2 constants, Values value, Values second) {
  switch (operation) {
    case OP_AFFINE:
      return value * constants.x + constants.y;
    // Comparisons keep a NaN, which fmin, fmax and clamp would hide.
    case OP_CLAMP:
      value = value < constants.x ? (Values)constants.x : value;
      return value > constants.y ? (Values)constants.y : value;
    case OP_LEAKY_RELU:
      return value < 0.0f ? value * constants.x : value;
    case OP_ABS:
      return fabs(value);
    case OP_SIGMOID:
      return 1.0f / (1.0f + exp(-value));
    case OP_TANH:
      return tanh(value);
    case OP_ADD:
      return value + second;
    case OP_SUBTRACT:
      return value - second;
    case OP_MULTIPLY:
      return value * second;
    case OP_DIVIDE:
      return value / second;
    case OP_MIN:
      return (value < second || isnan(value)) ? value : second;
    default:  // OP_MAX
      return (value > second || isnan(value)) ? value : second;
  }
}

static inline bool takes_two(int operation) { return operation >= OP_ADD; }

typedef struct {
  int sample_bytes;
  int pixel_bytes;
  int channels;      // Of the tensor.
  int positions[4];  // Of each of its channels in a pixel.
  float means[4];
  float scales[4];
} Normalization;

static inline float normalized_channel(global const uchar* pixel, Normalization how, int channel) {
  if (channel >= how.channels) {
    return 0.0f;
  }
  const int position = how.positions[channel];
  const float sample = how.sample_bytes == 1   ? (float)pixel[position]
                       : how.sample_bytes == 2 ? (float)((global const ushort*)pixel)[position]
                                               : ((global const float*)pixel)[position];
  return (sample - how.means[channel]) * how.scales[channel];
}

static inline float4 normalized_pixel(global const uchar* image, Layout layout, int2 at,
                                      Normalization how) {
  global const uchar* pixel = image + row_start(layout, at.y) + at.x * how.pixel_bytes;
  return (float4)(normalized_channel(pixel, how, 0), normalized_channel(pixel, how, 1),
                  normalized_channel(pixel, how, 2), normalized_channel(pixel, how, 3));
}
