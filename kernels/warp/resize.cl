// Resizing on a CPU, one axis at a time: down in the source's own order, with long contiguous
// loads, and then across in strips. A work-item makes PATCH_COLUMNS x PATCH_ROWS pixels.
#include "warp/border.h"
#include "warp/halve.h"
#include "warp/mapping.h"
#include "warp/patch.h"
#include "warp/strip.h"

#if AREA
#include "warp/strip_area.h"
#else
#include "warp/strip_taps.h"
#endif

#if PATCH_ROWS % LANES
#error A patch must be whole strips
#endif

// The footprints of a strip's rows, and the image that they are in.
typedef struct {
  Footprint row[LANES];
  int count;
  global const uchar* source;
  Layout from;
} Rows;

// Filters `wanted` samples from `start` on down to one row, as every LANES-th vector of `samples`.
INLINE void hold_row(const Rows* rows, int row, int start, int wanted, uints* samples) {
  const Footprint down = rows->row[row];
  const Layout from = rows->from;
  global const uchar* top = rows->source + from.offset + start * SAMPLE_BYTES;
  const int present = from.width * CHANNELS - start;
  int i = 0;
#if AREA
  for (; is_long(&down) && i < wanted; i += LANES) {
    samples[i] = as_uints(filter_far_down(down, top + i * SAMPLE_BYTES, from, present - i));
  }
#endif
  SCALAR_LOOP
  for (; i <= wanted - VECTORS_AT_ONCE * LANES; i += VECTORS_AT_ONCE * LANES) {
    floats values[VECTORS_AT_ONCE];
    filter_down(down, top + i * SAMPLE_BYTES, from, VECTORS_AT_ONCE, LANES, values);
    UNROLL
    for (int v = 0; v < VECTORS_AT_ONCE; v++) {
      (samples + i)[v * LANES] = as_uints(values[v]);
    }
  }
  SCALAR_LOOP
  for (; i < wanted; i += LANES) {
    floats value;
    filter_down(down, top + i * SAMPLE_BYTES, from, 1, present - i, &value);
    samples[i] = as_uints(value);
  }
}

// Takes in the source's columns from `first` to `last`, or as many as there is room for.
INLINE void hold(Held* held, int first, int last, const Rows* rows) {
  const int row_samples = rows->from.width * CHANNELS;
  const int start = max(first, 0) * CHANNELS & -LANES;
  const int wanted = min(min((last + 1) * CHANNELS, row_samples) - start, HELD_SAMPLES);
  uints* samples = held->samples + HELD_MARGIN;
  for (int row = 0; row < rows->count; row++) {
    hold_row(rows, row, start, wanted, samples + row);
  }
  SCALAR_LOOP
  for (int i = 0; i < wanted; i += LANES) {
    transpose(samples + i, LANES, samples + i);
  }
  held->first_sample = start - HELD_MARGIN;
  held->end_column = (start + wanted) / CHANNELS;
  for (int i = -1; start == 0 && i >= -HELD_MARGIN; i--) {
    samples[i] = samples[i + CHANNELS];
  }
  if (start + wanted == row_samples) {
    SCALAR_LOOP
    for (int i = wanted; i < wanted + HELD_MARGIN; i++) {
      samples[i] = samples[i - CHANNELS];
    }
    held->end_column += HELD_MARGIN / CHANNELS;
  }
}

#if AREA
// Like filter_across, for a cover that may be too wide to hold.
INLINE void filter_far_across(Cover columns, Held* held, const Rows* rows, floats* values) {
  Sum sums[CHANNELS] = {{0.0f, 0.0f}};
  for (int first = columns.first; first <= columns.last;) {
    if (first >= held->end_column) {
      hold(held, first, columns.last, rows);
    }
    const Cover part = part_of(columns, first, held->end_column - 1);
    filter_across(&part, held_column(held, first), values);
    UNROLL
    for (int c = 0; c < CHANNELS; c++) {
      add(&sums[c], values[c]);
      values[c] = sums[c].total;
    }
    first = part.last + 1;
  }
}
#endif

INLINE void finish_pixel(const floats* values, float scale, uints* made) {
  UNROLL
  for (int c = 0; c < CHANNELS; c++) {
    made[c] = bits_of(AREA ? values[c] * scale : values[c], TAPS == 4);
  }
}

// Makes a pixel for each footprint up to `end`. No later one goes past `last_column`.
INLINE void make_pixels(const Footprint* next, const Footprint* end, int last_column, Held* held,
                        const Rows* rows, float scale, uints* made) {
  floats values[CHANNELS];
  while (next < end) {
#if AREA
    if (is_long(next)) {
      filter_far_across(*next++, held, rows, values);
      finish_pixel(values, scale, made);
      made += CHANNELS;
      continue;
    }
#endif
    if (next->last >= held->end_column) {
      hold(held, next->first, last_column, rows);
    }
    SCALAR_LOOP
    do {
      filter_across(next, held_column(held, next->first), values);
      finish_pixel(values, scale, made);
      made += CHANNELS;
    } while (++next < end && next->last < held->end_column);
  }
}

kernel IN_VECTORS void resize(global const uchar* restrict source, Layout from,
                              global uchar* restrict destination, Layout to, Border replicate,
                              PaddedMapping padded) {
  if (SAMPLE_BYTES == 1 && TAPS < 4 && from.width == 2 * to.width && from.height == 2 * to.height) {
    halve(source, from, destination, to);
    return;
  }
  const int left = get_global_id(0) * PATCH_COLUMNS;
  const int width = min(to.width - left, PATCH_COLUMNS);
  Footprint columns[PATCH_COLUMNS];
  for (int x = 0; x < width; x += LANES) {
    find_footprints(padded.mapping.x, left + x, to.width, from.width, columns + x);
  }
  const float scale = ((float)to.width / from.width) * ((float)to.height / from.height);
  for (int y = first_patch_row(); y < to.height; y = next_patch_row(y + LANES - 1)) {
    Rows rows;
    find_footprints(downwards(padded.mapping), y, to.height, from.height, rows.row);
    rows.count = min(to.height - y, LANES);
    rows.source = source;
    rows.from = from;
    Held held;
    held.end_column = 0;
    for (int x = 0; x < width; x += MADE_PIXELS) {
      const int count = min(width - x, MADE_PIXELS);
      uints made[MADE_PIXELS * CHANNELS];
      make_pixels(columns + x, columns + x + count, columns[width - 1].last, &held, &rows, scale,
                  made);
      write_strip(made, count * PIXEL_BYTES, rows.count,
                  destination + row_start(to, y) + (left + x) * PIXEL_BYTES, to.stride);
    }
  }
}
