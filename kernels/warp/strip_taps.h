// Linear and cubic resizing in strips, with replicated edges.
#pragma once

// The source pixels that make one destination pixel, along one axis. Some may be outside.
typedef struct {
  int first, last;
  float weight[TAPS];
} Footprint;

// For LANES pixels from `first` on, along an axis that goes from `size` pixels to `count`.
INLINE void find_footprints(Linear line, int first, int count, int size, Footprint* footprints) {
  const Coordinate at = along(line, first, 0);
  const Lanes taps = {as_uints(first_tap(at))};
  union {
    floats all[TAPS];
    float lane[TAPS][LANES];
  } weights;
  tap_weights(at.fraction, 1.0f, weights.all);
  SCALAR_LOOP
  for (int lane = 0; lane < LANES; lane++) {
    footprints[lane].first = taps.lane[lane];
    footprints[lane].last = taps.lane[lane] + TAPS - 1;
    UNROLL
    for (int tap = 0; tap < TAPS; tap++) {
      footprints[lane].weight[tap] = weights.lane[tap][lane];
    }
  }
}

// Makes some vectors of `count` samples each, from `top` on in the source's first row.
INLINE void filter_down(Footprint rows, global const uchar* top, Layout from, int vectors,
                        int count, floats* values) {
  UNROLL
  for (int tap = 0; tap < TAPS; tap++) {
    global const uchar* row = top + clamp(rows.first + tap, 0, from.height - 1) * from.stride;
    accumulate(values, tap == 0, rows.weight[tap], row, vectors, count);
  }
}

// `taps` points at the first of the footprint's samples.
INLINE void filter_across(const Footprint* columns, const uints* taps, floats* values) {
  UNROLL
  for (int c = 0; c < CHANNELS; c++) {
    values[c] = columns->weight[0] * as_floats(taps[c]);
    UNROLL
    for (int tap = 1; tap < TAPS; tap++) {
      values[c] += columns->weight[tap] * as_floats(taps[tap * CHANNELS + c]);
    }
  }
}
