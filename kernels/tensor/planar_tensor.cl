// Planar tensors. Each item of the batch is one row of floats, so that a range of channels is a
// region with the whole tensor's stride.
#include "tensor/arithmetic.h"
#include "tensor/indexing.h"

// `to` is one item.
TENSOR_KERNEL from_image(global const uchar* image, Layout layout, Normalization how, Divisor width,
                         global float* to, Layout to_layout) {
  const int pixel = get_global_id(0);
  const int plane = layout.width * layout.height;
  if (pixel < plane) {
    store_four(to, first_float(to_layout, 0) + pixel, plane, how.channels,
               normalized_pixel(image, layout, divide(pixel, width), how));
  }
}

// A work-item takes four neighbours, of which a row has `quads`.
TENSOR_KERNEL elementwise(int operation, float2 constants, global const float* first,
                          Layout first_layout, global const float* second, Layout second_layout,
                          global float* to, Layout to_layout, Divisor quads) {
  const int2 at = divide(get_global_id(0), quads);
  if (at.y >= to_layout.height) {
    return;
  }
  const int x = 4 * at.x;
  const int count = to_layout.width - x;
  const float4 value = load_four(first, first_float(first_layout, at.y) + x, 1, count);
  const float4 other = takes_two(operation)
                           ? load_four(second, first_float(second_layout, at.y) + x, 1, count)
                           : value;
  store_four(to, first_float(to_layout, at.y) + x, 1, count,
             operate(operation, constants, value, other));
}
