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

// 8 channels of one pixel. The surplus work-items get no channels.
typedef struct {
  int pixel;
  int item;
  int y;
  int x;
  int first_channel;
  int channels;
} Task;

// Consecutive groups take the channels of the same pixels, while those are in the cache.
INLINE Task take_task(Extent extent) {
  const uint vectors = (extent.channels + 7) / 8;
  const uint group = get_group_id(0);
  const uint pixel = group / vectors * get_local_size(0) + get_local_id(0);
  const uint line = pixel / extent.width;
  Task task = {
      pixel, line / extent.height, line % extent.height, pixel % extent.width, group % vectors * 8,
      0};
  if (task.item < extent.batch) {
    task.channels = min(8, extent.channels - task.first_channel);
  }
  return task;
}

INLINE float read_lane(global const float* source, global const Channel* channels, Task task,
                       int lane) {
  const Channel channel = channels[task.first_channel + lane];
  return load_stored(source, channel.is_half,
                     channel.offset + task.item * channel.item_step + task.y * channel.row_step +
                         task.x * channel.column_step);
}

kernel void pack(global const float* source, int origin, global const Channel* channels,
                 Extent extent, global element* arena, Slot output) {
  const Task task = take_task(extent);
  if (task.channels > 0) {
    float values[8];
    UNROLL
    for (int lane = 0; lane < 8; lane++) {
      values[lane] = lane < task.channels ? read_lane(source + origin, channels, task, lane) : 0.0f;
    }
    store8(vload8(0, values), arena + index_in(output, task.pixel, task.first_channel));
  }
}

kernel void unpack(global const float* source, int origin, global const Channel* channels,
                   Extent extent, global float* planes, int first_plane) {
  const Task task = take_task(extent);
  UNROLL
  for (int lane = 0; lane < 8; lane++) {
    if (lane < task.channels) {
      const int plane = task.item * extent.channels + task.first_channel + lane;
      planes[first_plane + (plane * extent.height + task.y) * extent.width + task.x] =
          read_lane(source + origin, channels, task, lane);
    }
  }
}
