#include <oclvision/tensor.h>

// A work-item squares one texel: four channels of one pixel.
kernel void square(TENSOR_IN from, TENSOR_OUT to, TensorShape shape, float factor) {
  const int2 texel = (int2)(get_global_id(0), get_global_id(1));
  const float4 value = tensor_read(from, shape, texel);
  tensor_write(to, shape, texel, value * value * factor);
}
