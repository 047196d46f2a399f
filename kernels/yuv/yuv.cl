// Converts a YUV frame of any layout to BGR, and turns it upright. Each pixel takes the chroma
// sample that covers it. The arithmetic is in integers, so every device gives the same bytes.
#include "common/image.h"
#include "common/lanes.h"
#include "common/loose.h"

// This and Sampling are as YuvKernel.java writes them. The factors have FRACTION_BITS.
typedef struct {
  int black;
  int luma;
  int blue_of_u;
  int green_of_u;
  int green_of_v;
  int red_of_v;
} Colors;

typedef struct {
  int y_first;  // Where a row's first sample is, in bytes.
  int u_first;
  int v_first;
  int luma_step;  // From one sample to the next, in bytes.
  int chroma_step;
  int shift_x;  // 1 where two pixels share a chroma sample.
  int shift_y;
  int origin_x;  // The stored pixel that becomes the top left one.
  int origin_y;
  int across_x;  // Where a step to the right leads in the stored frame.
  int across_y;
} Sampling;

typedef struct {
  global const uchar* y;
  global const uchar* u;
  global const uchar* v;
  int y_stride;
  int u_stride;
  int v_stride;
} Planes;

INLINE ints to_byte(ints fixed) { return clamp(fixed >> FRACTION_BITS, (ints)0, (ints)255); }

// Blue, green and red, from the low byte up.
INLINE ints bgr_of(ints y, ints u, ints v, const Colors* colors) {
  const ints luma = (y - colors->black) * colors->luma + (1 << (FRACTION_BITS - 1));
  u -= 128;
  v -= 128;
  return to_byte(luma + u * colors->blue_of_u) |
         to_byte(luma + u * colors->green_of_u + v * colors->green_of_v) << 8 |
         to_byte(luma + v * colors->red_of_v) << 16;
}

INLINE int convert_pixel(const Planes* planes, const Sampling* how, const Colors* colors, int x,
                         int y) {
  const int column = how->origin_x + x * how->across_x - y * how->across_y;
  const int row = how->origin_y + x * how->across_y + y * how->across_x;
  const int chroma = (column >> how->shift_x) * how->chroma_step;
  const int chroma_row = row >> how->shift_y;
  const ints bgr = bgr_of((ints)(planes->y[row * planes->y_stride + column * how->luma_step]),
                          (ints)(planes->u[chroma_row * planes->u_stride + chroma]),
                          (ints)(planes->v[chroma_row * planes->v_stride + chroma]), colors);
#if LANES == 1
  return bgr;
#else
  return bgr.s0;
#endif
}

// convert_run does what it can of pixels x to end of a row at once, and returns where it stopped.
#if LANES == 1
// Four pixels are three whole words.
INLINE int convert_run(const Planes* planes, const Sampling* how, const Colors* colors, int x,
                       int end, int y, global uchar* to, int row_offset) {
  for (; x + 4 <= end && row_offset % 4 == 0; x += 4) {
    uint bgr[4];
    UNROLL
    for (int i = 0; i < 4; i++) {
      bgr[i] = convert_pixel(planes, how, colors, x + i, y);
    }
    global uint* words = (global uint*)(to + row_offset + 3 * x);
    words[0] = bgr[0] | bgr[1] << 24;
    words[1] = bgr[1] >> 8 | bgr[2] << 16;
    words[2] = bgr[2] >> 16 | bgr[3] << 8;
  }
  return x;
}
#else
typedef LOOSE(uchar16) Bytes16;
typedef LOOSE(uchar8) Bytes8;

// Eight samples. It may read up to the ninth.
INLINE int8 load_samples(global const uchar* first, int step) {
  global const Bytes16* bytes = (global const Bytes16*)first;
  if (step == 1) {
    return convert_int8(((global const Bytes8*)first)->value);
  }
  if (step == 2) {
    return convert_int8(as_ushort8(bytes[0].value)) & 0xff;
  }
  return (int8)(as_int4(bytes[0].value), as_int4(bytes[1].value)) & 0xff;
}

// It spills four bytes into the pixels that follow.
INLINE void store_four(int4 bgr, global uchar* pixels) {
  ((global Bytes16*)pixels)->value = as_uchar16(bgr).s01245689acde37bf;
}

// Sixteen pixels at a time, as the even and the odd ones, which may share their chroma.
INLINE int convert_pairs(global const uchar* ys, global const uchar* us, global const uchar* vs,
                         const Colors* colors, int luma_step, int chroma_step, int shift, int x,
                         int end, global uchar* row) {
  const int pair_step = shift == 1 ? chroma_step : 2 * chroma_step;
  const int to_odd = shift == 1 ? 0 : chroma_step;
  for (; x + 2 * LANES + 2 <= end; x += 2 * LANES) {
    global const uchar* y = ys + x * luma_step;
    global const uchar* u = us + x / 2 * pair_step;
    global const uchar* v = vs + x / 2 * pair_step;
    const int8 even = bgr_of(load_samples(y, 2 * luma_step), load_samples(u, pair_step),
                             load_samples(v, pair_step), colors);
    const int8 odd =
        bgr_of(load_samples(y + luma_step, 2 * luma_step), load_samples(u + to_odd, pair_step),
               load_samples(v + to_odd, pair_step), colors);
    store_four((int4)(even.s0, odd.s0, even.s1, odd.s1), row + 3 * x);
    store_four((int4)(even.s2, odd.s2, even.s3, odd.s3), row + 3 * x + 12);
    store_four((int4)(even.s4, odd.s4, even.s5, odd.s5), row + 3 * x + 24);
    store_four((int4)(even.s6, odd.s6, even.s7, odd.s7), row + 3 * x + 36);
  }
  return x;
}

INLINE int convert_run(const Planes* planes, const Sampling* how, const Colors* colors, int x,
                       int end, int y, global uchar* to, int row_offset) {
  // A frame that is not turned starts in its first column, unless it is a region at an odd one.
  if (how->across_x != 1 || how->origin_x != 0) {
    return x;
  }
  const int row = how->origin_y + y;
  global const uchar* ys = planes->y + row * planes->y_stride;
  global const uchar* us = planes->u + (row >> how->shift_y) * planes->u_stride;
  global const uchar* vs = planes->v + (row >> how->shift_y) * planes->v_stride;
  global uchar* pixels = to + row_offset;
  // The steps are constants in each loop.
  if (how->shift_x == 0) {
    return convert_pairs(ys, us, vs, colors, 1, 1, 0, x, end, pixels);
  }
  switch (how->chroma_step) {
    case 1:
      return convert_pairs(ys, us, vs, colors, 1, 1, 1, x, end, pixels);
    case 2:
      return convert_pairs(ys, us, vs, colors, 1, 2, 1, x, end, pixels);
    default:
      return convert_pairs(ys, us, vs, colors, 2, 4, 1, x, end, pixels);
  }
}
#endif

// A work-item converts ITEM_COLUMNS, a multiple of four, by ITEM_ROWS. Planes may share a buffer.
kernel void yuv_to_bgr(global const uchar* ys, Layout y_layout, global const uchar* us,
                       Layout u_layout, global const uchar* vs, Layout v_layout,
                       global uchar* restrict to, Layout layout, Sampling how, Colors colors) {
  const Planes planes = {ys + y_layout.offset + how.y_first,
                         us + u_layout.offset + how.u_first,
                         vs + v_layout.offset + how.v_first,
                         y_layout.stride,
                         u_layout.stride,
                         v_layout.stride};
  const int first = get_global_id(0) * ITEM_COLUMNS;
  const int end = min(first + ITEM_COLUMNS, layout.width);
  const int rows_per_pass = get_global_size(1) * ITEM_ROWS;
  for (int top = get_global_id(1) * ITEM_ROWS; top < layout.height; top += rows_per_pass) {
    for (int y = top; y < min(top + ITEM_ROWS, layout.height); y++) {
      const int row = row_start(layout, y);
      for (int x = convert_run(&planes, &how, &colors, first, end, y, to, row); x < end; x++) {
        vstore3(as_uchar4(convert_pixel(&planes, &how, &colors, x, y)).xyz, x, to + row);
      }
    }
  }
}
