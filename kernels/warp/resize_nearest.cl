// Resizing by nearest pixel on a CPU. A work-item makes PATCH_COLUMNS x PATCH_ROWS pixels, and all
// its rows take the same columns.
#include "warp/border.h"
#include "warp/mapping.h"
#include "warp/patch.h"
#include "warp/vectors.h"

// The least that one instruction moves and that holds a pixel.
#if CHANNELS == 1
typedef LOOSE(sample_bits) Move;
#elif PIXEL_BYTES == 2
typedef LOOSE(ushort) Move;
#elif PIXEL_BYTES <= 4
typedef LooseWord Move;
#elif PIXEL_BYTES <= 8
typedef LoosePair Move;
#else
typedef LooseQuad Move;
#endif
#define MOVES_AT_ONCE 8

// Before `roomy`, a move may spill into the next pixel at both ends.
INLINE void copy_row(global const uchar* from, const uint* offsets, int roomy, int width,
                     global uchar* to) {
  int x = 0;
  SCALAR_LOOP
  for (; x <= roomy - MOVES_AT_ONCE; x += MOVES_AT_ONCE) {
    UNROLL
    for (int i = 0; i < MOVES_AT_ONCE; i++) {
      ((global Move*)(to + x * PIXEL_BYTES + i * PIXEL_BYTES))->value =
          ((global const Move*)(from + (offsets + x)[i]))->value;
    }
  }
  SCALAR_LOOP
  for (; x < width; x++) {
    UNROLL
    for (int c = 0; c < CHANNELS; c++) {
      ((global sample_bits*)to)[x * CHANNELS + c] =
          load_sample(from + offsets[x] + c * SAMPLE_BYTES);
    }
  }
}

kernel IN_VECTORS void resize(global const uchar* restrict source, Layout from,
                              global uchar* restrict destination, Layout to, Border replicate,
                              PaddedMapping padded) {
  const int left = get_global_id(0) * PATCH_COLUMNS;
  const int width = min(to.width - left, PATCH_COLUMNS);
  uint offsets[PATCH_COLUMNS];
  for (int x = 0; x < width; x += LANES) {
    const ints nearest = first_tap(along(padded.mapping.x, left + x, 0));
    // Oclgrind gets scalar bounds wrong.
    const ints columns = clamp(nearest, (ints)0, (ints)(from.width - 1));
    store_lanes(as_uints(columns * PIXEL_BYTES), offsets + x);
  }
  int roomy = width;
  if (sizeof(Move) > PIXEL_BYTES) {
    roomy--;
    while (roomy > 0 && offsets[roomy - 1] == (from.width - 1) * PIXEL_BYTES) {
      roomy--;
    }
  }
  for (int y = first_patch_row(); y < to.height; y = next_patch_row(y)) {
    const int row = clamp(first_tap(along(padded.mapping.y, 0, y)).s0, 0, from.height - 1);
    copy_row(source + row_start(from, row), offsets, roomy, width,
             destination + row_start(to, y) + left * PIXEL_BYTES);
  }
}
