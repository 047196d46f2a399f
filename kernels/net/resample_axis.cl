// Pads, gathers, resizes or sums along one axis of any view.
#include "net/tap.h"
#include "net/view.h"

// The Space is the result's. `input` gives where that axis starts, and `table` the first tap.
kernel void resample_axis(Space space, global const float* source, View input, int step,
                          global const Tap* taps, View table, int count, float fill,
                          global float* results, View output) {
  const Places at = locate(space, get_global_id(0), input, table, output);
  int starts[LANES], first_taps[LANES], places[LANES];
  store_lanes(at.a, starts);
  store_lanes(at.b, first_taps);
  store_lanes(at.c, places);
  for (int lane = 0; lane < min(LANES, at.count); lane++) {
    float sum = 0.0f;
    for (int i = 0; i < count; i++) {
      const Tap tap = taps[first_taps[lane] + i];
      const int index = starts[lane] + max(tap.source, 0) * step;
      sum += tap.weight * (tap.source < 0 ? fill : load_stored(source, input.is_half, index));
    }
    results[places[lane]] = sum;
  }
}
