#include <oclvision/tensor.h>

kernel void multiply(TENSOR_IN from, TENSOR_OUT to, TensorShape shape) {
  const int2 texel = (int2)(get_global_id(0), get_global_id(1));
  tensor_write(to, shape, texel, tensor_read(from, shape, texel) * FACTOR);
}
