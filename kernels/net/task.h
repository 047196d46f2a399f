// Shares out a channels-last result. A GPU's work-item makes 8 channels at one place, so that its
// neighbours read beside it; a CPU's makes all the channels there.
#pragma once

#include "net/slot.h"

// A place is a pixel, or a run of them. The surplus work-items get no channels.
typedef struct {
  int item;
  int row;
  int column;
  int first_channel;
  int end_channel;
} Task;

INLINE Task take_task(int batch, int rows, int columns, Slot output) {
  const uint shares = SCHEDULE_CPU ? 1 : vectors_of(output);
  const uint id = get_global_id(0);
  const uint place = id / shares;
  const uint line = place / columns;
  Task task = {line / rows, line % rows, place % columns, id % shares * 8, 0};
  if (task.item < batch) {
    task.end_channel = SCHEDULE_CPU ? output.channels : task.first_channel + 8;
  }
  return task;
}

#define FOR_CHANNELS(channel, task) \
  for (int channel = (task).first_channel; channel < (task).end_channel; channel += 8)

INLINE int pixel_at(int item, int y, int x, int height, int width) {
  return (item * height + y) * width + x;
}

INLINE int input_position(Axis axis, int position, int tap) {
  return position * axis.stride - axis.pad_before + tap * axis.dilation;
}

INLINE bool is_inside(Axis axis, int input_position) {
  return (uint)input_position < (uint)axis.input;
}
