// Into and out of channels-last. A table says where each channel lies, so one launch also joins the
// parts of a concat. Neighbouring work-items take neighbouring runs, which suits planes.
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

// 8 channels of up to RUN pixels of a row. The surplus work-items get no pixels.
typedef struct {
  int item;
  int y;
  int x;
  int pixels;
  int first_channel;
  int channels;
} Task;

// A GPU keeps the lanes in registers. A CPU would only take longer to compile.
#if SCHEDULE_CPU
#define FOR_LANES(lane) _Pragma("unroll 1") for (int lane = 0; lane < 8; lane++)
#else
#define FOR_LANES(lane) \
  UNROLL                \
  for (int lane = 0; lane < 8; lane++)
#endif

// Consecutive groups take the channels of the same pixels, while those are in the cache.
INLINE Task take_task(Extent extent) {
  const uint vectors = (extent.channels + 7) / 8;
  const uint group = get_group_id(0);
  const uint run = group / vectors * get_local_size(0) + get_local_id(0);
  const uint runs = (extent.width + RUN - 1) / RUN;
  const uint line = run / runs;
  Task task = {
      line / extent.height, line % extent.height, run % runs * RUN, 0, group % vectors * 8, 0};
  task.channels = min(8, extent.channels - task.first_channel);
  if (task.item < extent.batch) {
    task.pixels = RUN == 1 ? 1 : min(RUN, extent.width - task.x);
  }
  return task;
}

INLINE float read_pixel(global const float* source, Channel channel, Task task, int p) {
  return load_stored(source, channel.is_half,
                     channel.offset + task.item * channel.item_step + task.y * channel.row_step +
                         (task.x + p) * channel.column_step);
}

kernel void pack(global const float* source, int origin, global const Channel* channels,
                 Extent extent, global element* arena, Slot output) {
  const Task task = take_task(extent);
  if (task.pixels == 0) {
    return;
  }
  float values[RUN][8] = {{0}};
  FOR_LANES(lane) {
    if (lane < task.channels) {
      const Channel channel = channels[task.first_channel + lane];
      for (int p = 0; p < task.pixels; p++) {
        values[p][lane] = read_pixel(source + origin, channel, task, p);
      }
    }
  }
  const int first = (task.item * extent.height + task.y) * extent.width + task.x;
  for (int p = 0; p < task.pixels; p++) {
    store8(vload8(0, values[p]), arena + index_in(output, first + p, task.first_channel));
  }
}

kernel void unpack(global const float* source, int origin, global const Channel* channels,
                   Extent extent, global float* planes, int first_plane) {
  const Task task = take_task(extent);
  if (task.pixels == 0) {
    return;
  }
  FOR_LANES(lane) {
    if (lane < task.channels) {
      const Channel channel = channels[task.first_channel + lane];
      const int plane = task.item * extent.channels + task.first_channel + lane;
      const int first = first_plane + (plane * extent.height + task.y) * extent.width + task.x;
      for (int p = 0; p < task.pixels; p++) {
        planes[first + p] = read_pixel(source + origin, channel, task, p);
      }
    }
  }
}
