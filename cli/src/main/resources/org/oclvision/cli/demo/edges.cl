#include <oclvision/image.h>
#include <oclvision/tensor.h>

static inline float4 colour_at(TENSOR_IN colours, TensorShape shape, int x, int y) {
  const int2 last = (int2)(shape.width - 1, shape.height - 1);
  return tensor_read(colours, shape, clamp((int2)(x, y), (int2)0, last));
}

// Draws dark lines where the colours of a three-channel tensor change.
kernel void edges(TENSOR_IN colours, TensorShape shape, global uchar* grey, Layout layout) {
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  const float4 across = colour_at(colours, shape, x + 1, y) - colour_at(colours, shape, x - 1, y);
  const float4 down = colour_at(colours, shape, x, y + 1) - colour_at(colours, shape, x, y - 1);
  const float strength = sqrt(dot(across, across) + dot(down, down));
  grey[row_start(layout, y) + x] = convert_uchar_sat_rte(255.0f * (1.0f - strength));
}
