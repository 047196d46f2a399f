// Resizing by area: each pixel is the mean of the part of the source that it covers.
#include "warp/patch.h"
#include "warp/store.h"

// The source pixels under one destination pixel, along one axis.
typedef struct {
  int first, last;
  float first_share, last_share;  // How much of each is covered.
} Cover;

// Exact, in units of 1 / count of a source pixel.
INLINE Cover cover_of(int index, int count, int size) {
  const ulong start = (ulong)index * size;
  const ulong end = start + size;
  const bool narrow = (ulong)count * size <= UINT_MAX;
  const int first = narrow ? (uint)start / count : start / count;
  const int last = narrow ? (uint)(end - 1) / count : (end - 1) / count;
  const uint in_first = min(end, (ulong)(first + 1) * count) - start;
  const uint in_last = first == last ? 0 : end - (ulong)last * count;
  const Cover cover = {first, last, (float)in_first / count, (float)in_last / count};
  return cover;
}

INLINE float4 pixel_at(global const uchar* row, int x) {
  float values[4] = {0};
  UNROLL
  for (int c = 0; c < CHANNELS; c++) {
    const uint bits = load_sample(row + x * PIXEL_BYTES + c * SAMPLE_BYTES);
    values[c] = SAMPLE_BYTES == 4 ? as_float(bits) : (int)bits;
  }
  return vload4(0, values);
}

// Kahan's sum, since a pixel may cover millions.
typedef struct {
  float4 total, lost;
} Sum;

INLINE void add(Sum* sum, float4 value) {
  const float4 term = value - sum->lost;
  const float4 total = sum->total + term;
  sum->lost = fabs(total) < INFINITY ? (total - sum->total) - term : 0.0f;
  sum->total = total;
}

INLINE float4 sum_across(global const uchar* row, Cover cover) {
  float4 ends = cover.first_share * pixel_at(row, cover.first);
  if (cover.last > cover.first) {
    ends += cover.last_share * pixel_at(row, cover.last);
  }
  // Short runs add up well enough as they are.
  Sum runs = {0.0f, 0.0f};
  int x = cover.first + 1;
  while (cover.last - x > 32) {
    float4 run = 0.0f;
    for (const int end = x + 32; x < end; x++) {
      run += pixel_at(row, x);
    }
    add(&runs, run);
  }
  for (; x < cover.last; x++) {
    ends += pixel_at(row, x);
  }
  return runs.total + ends;
}

kernel void resize_by_area(global const uchar* restrict source, Layout from,
                           global uchar* restrict destination, Layout to) {
  const int step = patch_step();
  const int first = first_patch_column();
  const float per_pixel = ((float)to.width / from.width) * ((float)to.height / from.height);
  Cover columns[PATCH_STEPS];
  for (int i = 0; i < PATCH_STEPS; i++) {
    columns[i] = cover_of(first + i * step, to.width, from.width);
  }
  for (int y = first_patch_row(); y < to.height; y = next_patch_row(y)) {
    const Cover rows = cover_of(y, to.height, from.height);
    for (int i = 0; i < PATCH_STEPS && first + i * step < to.width; i++) {
      Sum sum = {0.0f, 0.0f};
      for (int row = rows.first; row <= rows.last; row++) {
        const float share =
            row == rows.first ? rows.first_share : (row == rows.last ? rows.last_share : 1);
        add(&sum, share * sum_across(source + row_start(from, row), columns[i]));
      }
      float means[4];
      vstore4(sum.total * per_pixel, 0, means);
      Pixel pixel;
      UNROLL
      for (int c = 0; c < CHANNELS; c++) {
        pixel.sample[c] = bits_of(means[c], false);
      }
      const int x = first + i * step;
      store_pixels(pixel, 1, true, destination + row_start(to, y) + x * PIXEL_BYTES, to);
    }
  }
}
