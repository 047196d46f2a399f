// Image tensors: a work-item makes or takes a span of texels of one block of channels.
typedef float4 Values;

#include "common/tensor.h"
#include "tensor/arithmetic.h"
#include "tensor/indexing.h"

// Plain floats in NCHW or NHWC order. Consecutive work-items take a run of spans of one block of
// channels, then the same run of the next block. A run is a whole plane for NCHW; for NHWC it is
// short, so that neighbours touch whole memory sectors on both sides.
typedef struct {
  Divisor run;
  Divisor blocks;
  Divisor height;
  Divisor spans;
  int offset;  // In floats, like the steps.
  int item_step;
  int pixel_step;
  int channel_step;
} Floats;

typedef struct {
  Span span;     // Empty for a surplus work-item.
  int column;    // Of the block's first texel.
  int index;     // Of that texel's first channel among the floats.
  int channels;  // From that one on.
} Place;

static inline Place place_of_work_item(Floats floats, TensorShape shape) {
  const int2 in_run = divide(get_global_id(0), floats.run);
  const int2 block_and_run = divide(in_run.y, floats.blocks);
  const int block = block_and_run.x;
  const Span span =
      span_of(block_and_run.y * (int)floats.run.value + in_run.x, floats.spans, shape.width);
  const int2 in_item = divide(span.row, floats.height);
  Place place = {{0, 0, 0}, block * shape.width, 0, shape.channels - 4 * block};
  if (in_item.y < shape.batch) {
    place.span = span;
    place.index = floats.offset + in_item.y * floats.item_step +
                  in_item.x * shape.width * floats.pixel_step + 4 * block * floats.channel_step;
  }
  return place;
}

TENSOR_KERNEL pack(global const float* from, Floats floats, TENSOR_OUT to, TensorShape shape) {
  const Place place = place_of_work_item(floats, shape);
  for (int x = place.span.first; x < place.span.end; x++) {
    const int index = place.index + x * floats.pixel_step;
    tensor_write(to, shape, (int2)(place.column + x, place.span.row),
                 load_four(from, index, floats.channel_step, place.channels));
  }
}

TENSOR_KERNEL unpack(TENSOR_IN from, TensorShape shape, global float* to, Floats floats) {
  const Place place = place_of_work_item(floats, shape);
  for (int x = place.span.first; x < place.span.end; x++) {
    store_four(to, place.index + x * floats.pixel_step, floats.channel_step, place.channels,
               tensor_read(from, shape, (int2)(place.column + x, place.span.row)));
  }
}

TENSOR_KERNEL from_image(global const uchar* image, Layout layout, Normalization how, Divisor spans,
                         TENSOR_OUT to, TensorShape shape, int item) {
  const Span span = span_of(get_global_id(0), spans, shape.width);
  if (span.row >= shape.height) {
    return;
  }
  for (int x = span.first; x < span.end; x++) {
    tensor_write(to, shape, (int2)(x, item * shape.height + span.row),
                 normalized_pixel(image, layout, (int2)(x, span.row), how));
  }
}

TENSOR_KERNEL elementwise(int operation, float2 constants, TENSOR_IN first, TENSOR_IN second,
                          TENSOR_OUT to, TensorShape shape, Divisor spans) {
  const int columns = tensor_columns(shape);
  const Span span = span_of(get_global_id(0), spans, columns);
  if (span.row >= shape.batch * shape.height) {
    return;
  }
  const int4 is_channel_of_last_block = (int4)(0, 1, 2, 3) <= (shape.channels - 1) % 4;
  for (int x = span.first; x < span.end; x++) {
    const int2 texel = (int2)(x, span.row);
    const float4 value = tensor_read(first, shape, texel);
    const float4 other = takes_two(operation) ? tensor_read(second, shape, texel) : value;
    const float4 result = operate(operation, constants, value, other);
    const int4 is_channel = x < columns - shape.width ? (int4)-1 : is_channel_of_last_block;
    tensor_write(to, shape, texel, is_channel ? result : (float4)0.0f);
  }
}
