// Element-wise arithmetic on channels-last images.
#include "net/activation.h"
#include "net/task.h"
// After task.h, which sets the lanes.
#include "net/formula.h"

// Steps are zero along the axes that are broadcast.
typedef struct {
  int offset;
  int item_step;
  int row_step;
  int column_step;
} Operand;

INLINE int start_of(Operand operand, Task task) {
  return operand.offset + task.item * operand.item_step + task.row * operand.row_step +
         task.column * operand.column_step;
}

// activation(formula(first, second) * scale + shift).
kernel void combine_images(global element* arena, int batch, int height, int width, Operand first,
                           Operand second, int formula, global const float8* scales,
                           global const float8* shifts, Activation activation,
                           global const float8* slopes, Slot output) {
  const Task task = take_task(batch, height, width, output);
  const int pixel = pixel_at(task.item, task.row, task.column, height, width);
  FOR_CHANNELS(channel, task) {
    const float8 value = simple_formula(formula, load8(arena + start_of(first, task) + channel),
                                        load8(arena + start_of(second, task) + channel));
    const int vector = channel / 8;
    store_channels(activate8(activation, value * scales[vector] + shifts[vector], slopes[vector]),
                   arena, output, pixel, channel);
  }
}
