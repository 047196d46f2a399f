// Resizing by area on a GPU: each pixel is the mean of the part of the source that it covers.
#include "warp/patch.h"
#include "warp/store.h"

typedef float4 Summand;
#include "warp/cover.h"

INLINE float4 pixel_at(global const uchar* row, int x) {
  float values[4] = {0};
  UNROLL
  for (int c = 0; c < CHANNELS; c++) {
    const uint bits = load_sample(row + x * PIXEL_BYTES + c * SAMPLE_BYTES);
    values[c] = SAMPLE_BYTES == 4 ? as_float(bits) : (int)bits;
  }
  return vload4(0, values);
}

INLINE float4 sum_across(global const uchar* row, Cover cover) {
  float4 ends = cover.first_share * pixel_at(row, cover.first);
  if (cover.last > cover.first) {
    ends += cover.last_share * pixel_at(row, cover.last);
  }
  Sum runs = {0.0f, 0.0f};
  int x = cover.first + 1;
  while (cover.last - x > SHORT_RUN) {
    float4 run = 0.0f;
    for (const int end = x + SHORT_RUN; x < end; x++) {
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
      store_pixel(pixel, destination + row_start(to, y) + x * PIXEL_BYTES, to);
    }
  }
}
