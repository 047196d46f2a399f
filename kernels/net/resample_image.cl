// Pads or resizes the rows and columns of a channels-last image.
#include "net/tap.h"
#include "net/task.h"

// Of the geometry's axes, only the sizes and the number of taps are used.
kernel void resample_image(global element* arena, Geometry g, Slot input, global const Tap* rows,
                           global const Tap* columns, float fill, Slot output) {
  const Task task = take_task(g.batch, g.y.output, g.x.output, output);
  const int pixel = pixel_at(task.item, task.row, task.column, g.y.output, g.x.output);
  FOR_CHANNELS(channel, task) {
    float8 sum = 0.0f;
    for (int row = 0; row < g.y.taps; row++) {
      const Tap y = rows[task.row * g.y.taps + row];
      for (int column = 0; column < g.x.taps; column++) {
        const Tap x = columns[task.column * g.x.taps + column];
        float8 value = fill;
        if (y.source >= 0 && x.source >= 0) {
          const int source = pixel_at(task.item, y.source, x.source, g.y.input, g.x.input);
          value = load8(arena + index_in(input, source, channel));
        }
        sum += y.weight * x.weight * value;
      }
    }
    store_channels(sum, arena, output, pixel, channel);
  }
}
