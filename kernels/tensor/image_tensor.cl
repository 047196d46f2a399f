// Image tensors: a work-item makes or takes one texel.
#include "tensor/arithmetic.h"
#include "tensor/indexing.h"
#include "tensor/tensor.h"

// Plain floats in NCHW or NHWC order. Consecutive work-items take a run of pixels of one block of
// channels, then the same run of the next block. A run is a whole plane for NCHW; for NHWC it is
// short, so that neighbours touch whole memory sectors on both sides.
typedef struct {
  Divisor run;
  Divisor blocks;
  Divisor plane;
  Divisor width;
  int offset;  // In floats, like the steps.
  int item_step;
  int pixel_step;
  int channel_step;
} Floats;

typedef struct {
  int2 texel;
  int index;     // Of the texel's first channel among the floats.
  int channels;  // From that one on; zero for a surplus work-item.
} Place;

static inline Place place_of_work_item(Floats floats, TensorShape shape) {
  const int2 in_run = divide(get_global_id(0), floats.run);
  const int2 block_and_run = divide(in_run.y, floats.blocks);
  const int block = block_and_run.x;
  const int pixel = block_and_run.y * (int)floats.run.value + in_run.x;
  const int2 in_item = divide(pixel, floats.plane);
  Place place = {divide(pixel, floats.width), 0, 0};
  if (in_item.y < shape.batch) {
    place.texel.x += block * shape.width;
    place.index = floats.offset + in_item.y * floats.item_step + in_item.x * floats.pixel_step +
                  4 * block * floats.channel_step;
    place.channels = shape.channels - 4 * block;
  }
  return place;
}

TENSOR_KERNEL pack(global const float* from, Floats floats, TENSOR_OUT to, TensorShape shape) {
  const Place place = place_of_work_item(floats, shape);
  if (place.channels > 0) {
    tensor_write(to, shape, place.texel,
                 load_four(from, place.index, floats.channel_step, place.channels));
  }
}

TENSOR_KERNEL unpack(TENSOR_IN from, TensorShape shape, global float* to, Floats floats) {
  const Place place = place_of_work_item(floats, shape);
  if (place.channels > 0) {
    store_four(to, place.index, floats.channel_step, place.channels,
               tensor_read(from, shape, place.texel));
  }
}

TENSOR_KERNEL from_image(global const uchar* image, Layout layout, Normalization how, Divisor width,
                         TENSOR_OUT to, TensorShape shape, int item) {
  const int2 at = divide(get_global_id(0), width);
  if (at.y < shape.height) {
    tensor_write(to, shape, at + (int2)(0, item * shape.height),
                 normalized_pixel(image, layout, at, how));
  }
}

TENSOR_KERNEL elementwise(int operation, float2 constants, TENSOR_IN first, TENSOR_IN second,
                          TENSOR_OUT to, TensorShape shape, Divisor columns, Divisor width) {
  const int2 texel = divide(get_global_id(0), columns);
  if (texel.y >= shape.batch * shape.height) {
    return;
  }
  const float4 value = tensor_read(first, shape, texel);
  const float4 other = takes_two(operation) ? tensor_read(second, shape, texel) : value;
  const int4 channel = 4 * divide(texel.x, width).y + (int4)(0, 1, 2, 3);
  const float4 result = operate(operation, constants, value, other);
  tensor_write(to, shape, texel, channel < shape.channels ? result : (float4)0.0f);
}
