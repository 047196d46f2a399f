// Linear resizing of 8-bit colour on a CPU, in 16-bit fixed point: down to one row that is held,
// and then across by a table. A work-item makes PATCH_COLUMNS x PATCH_ROWS pixels.
#include "warp/border.h"
#include "warp/mapping.h"
#include "warp/patch.h"
#include "warp/vectors.h"

// From this factor on, a shrink holds only each pixel's taps, as 8 samples. Those are all within
// the source's row.
#define SPARSE_FACTOR 4
#define HELD_SAMPLES ((PATCH_COLUMNS * SPARSE_FACTOR + 2) * CHANNELS)
// Going across, a vector has so many pixels of four samples each.
#define VECTOR_PIXELS 4
// Half a level, and the most that truncation loses.
#define ROUNDING (128 + 6)

typedef LOOSE(ushort16) LooseShorts;

// What a patch's columns take from any row. The last vector is filled up with the last pixel.
typedef struct {
  int count;
  bool sparse;
  uint in_source[PATCH_COLUMNS];   // Where each one's taps start.
  uint in_held[PATCH_COLUMNS];     // The same, once they are held.
  ushort8 weights[PATCH_COLUMNS];  // Four times the first tap's, and then the second's.
} Columns;

// The two rows that make one, and the distance to those of the next.
typedef struct {
  global const uchar *top, *bottom;
  int ahead;
  // Of the bottom. Volatile, or clang widens it before a loop and multiplies in 32-bit lanes.
  volatile ushort16 weight;
} Rows;

// Past the centres of the outermost pixels, the first tap has all the weight.
INLINE void find_taps(Coordinate at, int size, Lanes* first, Lanes* second_weight) {
  const ints between = (at.pixel >= 0) & (at.pixel < size - 1);
  first->all = as_uints(min(max(at.pixel, (ints)0), (ints)(size - 1)));
  second_weight->all = as_uints(convert_ints(at.fraction * 0x1p16f) & between);
}

INLINE void find_columns(Linear line, int left, int width, Columns* columns) {
  for (int x = 0; x < columns->count; x += LANES) {
    Lanes first, weight;
    find_taps(along(line, left + x, 0), width, &first, &weight);
    SCALAR_LOOP
    for (int lane = 0; lane < LANES; lane++) {
      const int i = x + lane;
      const ushort4 second = (ushort)weight.lane[lane];
      columns->in_source[i] = first.lane[min(lane, columns->count - 1 - x)] * CHANNELS;
      columns->in_held[i] = columns->sparse ? 8 * i : columns->in_source[i] - columns->in_source[0];
      columns->weights[i] = (ushort8)(~second, second);
    }
  }
}

// Samples have 8 bits after the point, and weights 16.
INLINE ushort16 weighted(ushort16 samples, ushort16 weights) {
  return convert_ushort16(convert_uint16(samples) * convert_uint16(weights) >> 16);
}

INLINE ushort16 blend(uchar16 first, uchar16 second, ushort16 weight) {
  return weighted(convert_ushort16(first) << (ushort)8, ~weight) +
         weighted(convert_ushort16(second) << (ushort)8, weight);
}

INLINE uchar16 quad_at(global const uchar* address) {
  return ((global const LooseQuad*)address)->value;
}

// Holds all the samples under the columns.
INLINE void hold_all(const Rows* rows, const Columns* columns, int row_samples, ushort* held) {
  const int start = columns->in_source[0];
  const int present = row_samples - start;
  const int wanted = min(present, (int)columns->in_held[columns->count - 1] + 2 * CHANNELS);
  global const uchar* top = rows->top + start;
  global const uchar* bottom = rows->bottom + start;
  const int ahead = rows->ahead;
  int i = 0;
  SCALAR_LOOP
  for (; i < min(wanted, present - CACHE_LINE + 1); i += CACHE_LINE) {
    will_read(top + ahead + i, 1);
    will_read(bottom + ahead + i, 1);
    const ushort16 weight = rows->weight;
    UNROLL
    for (int at = 0; at < CACHE_LINE; at += 16) {
      ((LooseShorts*)(held + i + at))->value =
          blend(quad_at(top + i + at), quad_at(bottom + i + at), weight);
    }
  }
  // The last vector of a row overlaps the one before it.
  SCALAR_LOOP
  for (; present >= 16 && i < wanted; i += 16) {
    const int at = min(i, present - 16);
    ((LooseShorts*)(held + at))->value =
        blend(quad_at(top + at), quad_at(bottom + at), rows->weight);
  }
  SCALAR_LOOP
  for (; i < wanted; i++) {
    held[i] = blend(top[i], bottom[i], rows->weight).s0;
  }
}

INLINE uchar16 taps_of_two(global const uchar* row, const uint* offsets) {
  return as_uchar16((uint4)(((global const LoosePair*)(row + offsets[0]))->value,
                            ((global const LoosePair*)(row + offsets[1]))->value));
}

INLINE void hold_taps(const Rows* rows, const Columns* columns, ushort* held) {
  global const uchar* top = rows->top;
  global const uchar* bottom = rows->bottom;
  SCALAR_LOOP
  for (int x = 0; x < columns->count; x += 2) {
    const uint* offsets = columns->in_source + x;
    ((LooseShorts*)(held + 8 * x))->value =
        blend(taps_of_two(top, offsets), taps_of_two(bottom, offsets), rows->weight);
  }
}

// With three channels this starts a sample early, so that each tap is still in a half of its own.
INLINE ushort8 held_taps(const ushort* held, uint first) {
  return as_ushort8(((const volatile LooseQuad*)(held + first - (4 - CHANNELS)))->value);
}

// Of two pixels, with a tap in each element.
INLINE ulong4 weighted_taps(const ushort* held, const Columns* columns, size_t x) {
  const ushort16 taps =
      (ushort16)(held_taps(held, columns->in_held[x]), held_taps(held, columns->in_held[x + 1]));
  return as_ulong4(weighted(taps, ((const LooseShorts*)(columns->weights + x))->value));
}

// VECTOR_PIXELS pixels from `x` on, without gaps.
INLINE uchar16 pixels_across(const ushort* held, const Columns* columns, size_t x) {
  const ulong4 a = weighted_taps(held, columns, x);
  const ulong4 b = weighted_taps(held, columns, x + 2);
  const ulong4 firsts = (ulong4)(a.even, b.even) >> 16 * (4 - CHANNELS);
  const ulong4 seconds = (ulong4)(a.odd, b.odd);
  const ushort16 sums = as_ushort16(firsts) + as_ushort16(seconds) + (ushort)ROUNDING;
  const uchar16 bytes = convert_uchar16(sums >> (ushort)8);
  return CHANNELS == 3 ? bytes.s01245689acdeffff : bytes;
}

INLINE void write_row(const ushort* held, const Columns* columns, global uchar* row, int stride) {
  const int bytes = columns->count * CHANNELS;
  size_t x = 0;
  // Where a store has bytes to spare, the next replaces them.
  SCALAR_LOOP
  for (; x * CHANNELS + 16 <= bytes; x += VECTOR_PIXELS) {
    will_write(row + stride + x * CHANNELS, 1);
    ((global LooseQuad*)(row + x * CHANNELS))->value = pixels_across(held, columns, x);
  }
  SCALAR_LOOP
  for (; x < columns->count; x += VECTOR_PIXELS) {
    Lanes rest;
    rest.quad[0] = pixels_across(held, columns, x);
    store_first_bytes(&rest, min(columns->count - (int)x, VECTOR_PIXELS) * CHANNELS,
                      row + x * CHANNELS);
  }
}

kernel IN_VECTORS void resize(global const uchar* restrict source, Layout from,
                              global uchar* restrict destination, Layout to, Border replicate,
                              PaddedMapping padded) {
  const int left = get_global_id(0) * PATCH_COLUMNS;
  Columns columns;
  columns.count = min(to.width - left, PATCH_COLUMNS);
  columns.sparse = from.width >= SPARSE_FACTOR * to.width;
  find_columns(padded.mapping.x, left, from.width, &columns);
  // Loads and stores reach past both ends. What they find there has no weight.
  ushort room[16 + HELD_SAMPLES + CACHE_LINE] __attribute__((aligned(32)));
  ushort* held = room + 16;
  for (int y = first_patch_row(); y < to.height; y = next_patch_row(y)) {
    Lanes first, weight;
    find_taps(along(downwards(padded.mapping), y, 0), from.height, &first, &weight);
    Rows rows;
    rows.top = source + row_start(from, first.lane[0]);
    rows.bottom = rows.top + (weight.lane[0] > 0 ? from.stride : 0);
    rows.ahead = (first.lane[1] - first.lane[0]) * from.stride;
    rows.weight = (ushort)weight.lane[0];
    if (columns.sparse) {
      hold_taps(&rows, &columns, held);
    } else {
      hold_all(&rows, &columns, from.width * CHANNELS, held);
    }
    write_row(held, &columns, destination + row_start(to, y) + left * CHANNELS, to.stride);
  }
}
