// From a photo to a network's input: zoomed into the top left of a black canvas, as planes of
// blue, green and red from -0.5 to 0.5. NetInput.java supplies the defines.
#define MAPPING AFFINE
#define SAMPLE_BYTES 1

#include "warp/sample.h"

INLINE void store_plane(uints sample, int count, global uchar* address) {
  const floats value = value_of(sample & SAMPLE_MASK) * (1.0f / 256) - 0.5f;
  store_first_lanes(value, count, (global float*)address);
}

// `step` is the photo's pixels for each of the input's, with 32 bits after the point.
kernel void prepare_input(global const uchar* restrict photo, Layout from,
                          global uchar* restrict planes, Layout to, ulong step) {
  const Fixed per_pixel = {step >> 32, step, 0};
  const Fixed zero = {0, 0, 0};
  const Mapping zoom = {{per_pixel, zero, zero}, {zero, per_pixel, zero}};
  const Border black = {CONSTANT, {0, 0, 0, 0}};
  const int y = get_global_id(1);
  const int plane_bytes = to.height / 3 * to.stride;
  const int first = get_global_id(0) * INPUT_RUN * LANES;
  const int end = min(to.width, first + INPUT_RUN * LANES);
  for (int x = first; x < end; x += LANES) {
    const Pixel pixel = sample_pixels(photo, from, black, position_of(zoom, x, y));
    global uchar* address = planes + row_start(to, y) + x * sizeof(float);
    store_plane(pixel.sample[BLUE], end - x, address);
    store_plane(pixel.sample[GREEN], end - x, address + plane_bytes);
    store_plane(pixel.sample[RED], end - x, address + 2 * plane_bytes);
  }
}
