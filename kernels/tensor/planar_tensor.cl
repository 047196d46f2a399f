// Planar tensors. Each item of the batch is one row of floats, so that a range of channels is a
// region with the whole tensor's stride.

// What element-wise operations take at once.
#if SPAN == 1
typedef float4 Values;
#else
typedef float16 Values;
#endif
#define VALUES ((int)(sizeof(Values) / sizeof(float)))

#include "common/loose.h"
#include "tensor/arithmetic.h"
#include "tensor/indexing.h"

static inline __attribute__((always_inline)) void fill_planes(global const uchar* restrict pixels,
                                                              Normalization how, Span span,
                                                              global float* restrict row,
                                                              int plane_size) {
  // Unrolled, so that a GPU need not index the struct in memory.
#pragma unroll
  for (int channel = 0; channel < 4; channel++) {
    if (channel < how.channels) {
      global float* plane = row + channel * plane_size;
      for (int x = span.first; x < span.end; x++) {
        plane[x] = normalized_channel(pixels + x * how.pixel_bytes, how, channel);
      }
    }
  }
}

static inline Normalization of_bytes(Normalization how, int pixel_bytes) {
  how.sample_bytes = 1;
  how.pixel_bytes = pixel_bytes;
  return how;
}

// `to` is one item.
TENSOR_KERNEL from_image(global const uchar* image, Layout layout, Normalization how, Divisor spans,
                         global float* to, Layout to_layout) {
  const Span span = span_of(get_global_id(0), spans, layout.width);
  if (span.row >= layout.height) {
    return;
  }
  global const uchar* pixels = image + row_start(layout, span.row);
  global float* row = to + first_float(to_layout, 0) + span.row * layout.width;
  const int plane_size = layout.width * layout.height;
  // A CPU's compiler makes vectors only of a loop in which the size of a pixel is a constant.
  switch (SPAN > 1 && how.sample_bytes == 1 ? how.pixel_bytes : 0) {
    case 1:
      fill_planes(pixels, of_bytes(how, 1), span, row, plane_size);
      break;
    case 3:
      fill_planes(pixels, of_bytes(how, 3), span, row, plane_size);
      break;
    case 4:
      fill_planes(pixels, of_bytes(how, 4), span, row, plane_size);
      break;
    default:
      fill_planes(pixels, how, span, row, plane_size);
  }
}

// These move a whole vector, or the first `count` floats where that is less.
#if SPAN == 1
#define load_values(floats, index, count) load_four(floats, index, 1, count)
#define store_values(floats, index, count, values) store_four(floats, index, 1, count, values)
#else
typedef LOOSE(Values) LooseValues;

static inline Values load_values(global const float* floats, int index, int count) {
  if (count >= VALUES) {
    return ((global const LooseValues*)(floats + index))->value;
  }
  float each[VALUES] = {0};
  for (int lane = 0; lane < count; lane++) {
    each[lane] = floats[index + lane];
  }
  return vload16(0, each);
}

static inline void store_values(global float* floats, int index, int count, Values values) {
  if (count >= VALUES) {
    ((global LooseValues*)(floats + index))->value = values;
    return;
  }
  float each[VALUES];
  vstore16(values, 0, each);
  for (int lane = 0; lane < count; lane++) {
    floats[index + lane] = each[lane];
  }
}
#endif

// Its spans are of groups of four floats.
TENSOR_KERNEL elementwise(int operation, float2 constants, global const float* first,
                          Layout first_layout, global const float* second, Layout second_layout,
                          global float* to, Layout to_layout, Divisor spans) {
  const Span span = span_of(get_global_id(0), spans, (to_layout.width + 3) / 4);
  if (span.row >= to_layout.height) {
    return;
  }
  for (int x = 4 * span.first; x < 4 * span.end; x += VALUES) {
    const int count = min(4 * span.end, to_layout.width) - x;
    const Values value = load_values(first, first_float(first_layout, span.row) + x, count);
    const Values other = takes_two(operation)
                             ? load_values(second, first_float(second_layout, span.row) + x, count)
                             : value;
    store_values(to, first_float(to_layout, span.row) + x, count,
                 operate(operation, constants, value, other));
  }
}
