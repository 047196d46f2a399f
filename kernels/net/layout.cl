// Into and out of channels-last. A table says where each channel lies, so one launch also joins the
// parts of a concat. Neighbouring work-items take neighbouring pixels, which suits planes.
#include "net/slot.h"
#include "net/stored.h"

typedef struct {
  int offset;
  int is_half;
  int item_step;
  int row_step;
  int column_step;
} Channel;

typedef struct {
  int batch;
  int channels;
  int height;
  int width;
} Extent;

typedef struct {
  int item;
  int y;
  int x;
} Pixel;

INLINE Pixel pixel_of(Extent extent, uint number) {
  const uint line = number / extent.width;
  return (Pixel){line / extent.height, line % extent.height, number % extent.width};
}

INLINE float read_channel(global const float* source, Channel channel, Pixel pixel) {
  return load_stored(source, channel.is_half,
                     channel.offset + pixel.item * channel.item_step + pixel.y * channel.row_step +
                         pixel.x * channel.column_step);
}

// Each work-item takes 8 channels of one pixel.
kernel void pack(global const float* source, int origin, global const Channel* channels,
                 Extent extent, global element* arena, Slot output) {
  const uint pixels = extent.batch * extent.height * extent.width;
  const uint id = get_global_id(0);
  const int first = id / pixels * 8;
  if (first >= extent.channels) {
    return;
  }
  const Pixel pixel = pixel_of(extent, id % pixels);
  float values[8];
  UNROLL
  for (int lane = 0; lane < 8; lane++) {
    values[lane] = first + lane < extent.channels
                       ? read_channel(source + origin, channels[first + lane], pixel)
                       : 0.0f;
  }
  store8(vload8(0, values), arena + index_in(output, id % pixels, first));
}

kernel void unpack(global const float* source, int origin, global const Channel* channels,
                   Extent extent, global float* planes, int first_plane) {
  const uint pixels = extent.batch * extent.height * extent.width;
  const uint id = get_global_id(0);
  const int first = id / pixels * 8;
  const Pixel pixel = pixel_of(extent, id % pixels);
  for (int channel = first; channel < min(first + 8, extent.channels); channel++) {
    const int row = (pixel.item * extent.channels + channel) * extent.height + pixel.y;
    planes[first_plane + row * extent.width + pixel.x] =
        read_channel(source + origin, channels[channel], pixel);
  }
}
