// How an image tensor reaches a kernel, ours or a user's. TENSOR_IMAGE and TENSOR_HALF, each 0 or
// 1, say how it is stored.
//
// A texel holds four channels of one pixel. Texel (block * width + x, item * height + y) holds the
// channels from 4 * block on; those past the last channel are zero. Without an Image2D, the same
// texels lie in a buffer, row after row.
#pragma once

#if !defined(TENSOR_IMAGE) || !defined(TENSOR_HALF)
#error "build this with the options that ImageTensor.compilerOptions() gives"
#endif

typedef struct {
  int batch;
  int channels;
  int height;
  int width;
} TensorShape;

static inline int tensor_columns(TensorShape shape) {
  return shape.width * ((shape.channels + 3) / 4);
}

#if TENSOR_IMAGE

#define TENSOR_IN read_only image2d_t
#define TENSOR_OUT write_only image2d_t

constant sampler_t TENSOR_SAMPLER =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;

static inline float4 tensor_read(TENSOR_IN tensor, TensorShape shape, int2 texel) {
  return read_imagef(tensor, TENSOR_SAMPLER, texel);
}

static inline void tensor_write(TENSOR_OUT tensor, TensorShape shape, int2 texel, float4 value) {
#if TENSOR_HALF
  // write_imagef may round towards zero, so it gets a value that needs no rounding.
  ushort4 rounded;
  vstorea_half4_rte(value, 0, (private half*)&rounded);
  value = vloada_half4(0, (private const half*)&rounded);
#endif
  write_imagef(tensor, texel, value);
}

#else

#if TENSOR_HALF
#define TENSOR_IN global const half*
#define TENSOR_OUT global half*
#else
#define TENSOR_IN global const float4*
#define TENSOR_OUT global float4*
#endif

static inline float4 tensor_read(TENSOR_IN tensor, TensorShape shape, int2 texel) {
  const int index = texel.y * tensor_columns(shape) + texel.x;
#if TENSOR_HALF
  return vloada_half4(index, tensor);
#else
  return tensor[index];
#endif
}

static inline void tensor_write(TENSOR_OUT tensor, TensorShape shape, int2 texel, float4 value) {
  const int index = texel.y * tensor_columns(shape) + texel.x;
#if TENSOR_HALF
  vstorea_half4_rte(value, index, tensor);
#else
  tensor[index] = value;
#endif
}

#endif
