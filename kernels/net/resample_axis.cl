// Pads, gathers, resizes or sums along one axis of any view.
#include "net/tap.h"
#include "net/view.h"

// The Space is the result's. `input` gives where that axis starts, and `table` the first tap.
kernel void resample_axis(Space space, global const float* source, View input, int step,
                          global const Tap* taps, View table, int count, float fill,
                          global float* results, View output) {
  if (get_global_id(0) < space.count) {
    const int3 at = locate(space, get_global_id(0), input, table, output);
    float sum = 0.0f;
    for (int i = 0; i < count; i++) {
      const Tap tap = taps[at.y + i];
      sum += tap.weight *
             (tap.source < 0 ? fill : load_stored(source, input.is_half, at.x + tap.source * step));
    }
    results[at.z] = sum;
  }
}
