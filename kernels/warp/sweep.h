// Sampling on a CPU, whose vectors cannot load from many addresses quickly. A sweep takes several
// vectors of pixels through three loops: vectors aim at the taps, plain loads and stores line the
// taps up, and vectors interpolate them. The short middle loop keeps many cache misses under way.
#pragma once

#ifndef PATCH_STEPS
#define PATCH_STEPS 1
#endif

// A run is copied in pieces that one instruction can move.
#if RUN_WORDS == 1
typedef uint Piece;
#elif RUN_WORDS == 2
typedef uint2 Piece;
#else
typedef uint4 Piece;
#endif
typedef LOOSE(Piece) LoosePiece;
#define PIECE_WORDS ((int)sizeof(Piece) / 4)
#define PIECE_SAMPLES ((int)sizeof(Piece) / SAMPLE_BYTES)
#define RUN_PIECES ((RUN_WORDS + PIECE_WORDS - 1) / PIECE_WORDS)

typedef union {
  ints step[PATCH_STEPS];
  int lane[PATCH_STEPS][LANES];
} SweepInts;

// A piece for each lane, in the order that makes a transposition give each vector one word of all.
typedef union {
  uints vectors[PIECE_WORDS];
  Piece piece[PIECE_WORDS][LANES / PIECE_WORDS];
  sample_bits sample[PIECE_WORDS][LANES / PIECE_WORDS][PIECE_SAMPLES];
} Pieces;
#define OF_LANE(pieces, lane) (pieces)[(lane) % PIECE_WORDS][(lane) / PIECE_WORDS]

typedef struct {
  SweepInts left, top;  // Of each pixel's first tap.
  SweepInts offset;     // The same in bytes.
  floats fraction_x[PATCH_STEPS], fraction_y[PATCH_STEPS];
  Pieces taps[PATCH_STEPS][TAPS][RUN_PIECES];
} Sweep;

// Whether whole pieces can be loaded, which must not reach past the image's last pixel.
INLINE ints is_inside(Layout from, ints left, ints top, ints offset) {
  const int end = row_start(from, from.height - TAPS) + from.width * PIXEL_BYTES;
  return (as_uints(left) < (uint)max(0, from.width - TAPS + 1)) &
         (as_uints(top) < (uint)max(0, from.height - TAPS + 1)) &
         (offset <= end - RUN_PIECES * (int)sizeof(Piece));
}

// Whether the border's constant is all that a pixel sees.
INLINE ints is_filled(const Sweep* sweep, int step, Layout from, Border border) {
  const ints near = touches(from, sweep->left.step[step], sweep->top.step[step]);
  return border.kind == CONSTANT || border.kind == TRANSPARENT ? ~near : 0;
}

// The largest of each so far. As unsigned numbers, negative columns and rows are largest of all.
typedef struct {
  uints left, top;
  ints offset;
} Reach;

INLINE void aim(Sweep* sweep, int step, Layout from, Position position, Reach* reach) {
  const ints left = first_tap(position.x);
  const ints top = first_tap(position.y);
  const ints offset = offset_of(from, left, top);
  sweep->left.step[step] = left;
  sweep->top.step[step] = top;
  sweep->offset.step[step] = offset;
  sweep->fraction_x[step] = position.x.fraction;
  sweep->fraction_y[step] = position.y.fraction;
  reach->left = max(reach->left, as_uints(left));
  reach->top = max(reach->top, as_uints(top));
  reach->offset = max(reach->offset, offset);
}

INLINE bool stays_inside(Layout from, Reach reach) {
  return in_every_lane(is_inside(from, as_ints(reach.left), as_ints(reach.top), reach.offset));
}

INLINE void copy_taps(Sweep* sweep, int step, int lane, global const uchar* source, Layout from) {
  const size_t offset = (uint)sweep->offset.lane[step][lane];
  UNROLL
  for (int y = 0; y < TAPS; y++) {
    // Volatile, or clang merges the lanes' loads into gather instructions, which are slower.
    global const volatile LoosePiece* run =
        (global const LoosePiece*)(source + y * from.stride + offset);
    UNROLL
    for (int piece = 0; piece < RUN_PIECES; piece++) {
      OF_LANE(sweep->taps[step][y][piece].piece, lane) = run[piece].value;
    }
  }
}

INLINE void copy_bordered_taps(Sweep* sweep, int step, int lane, global const uchar* source,
                               Layout from, Border border) {
  int columns[TAPS];
  UNROLL
  for (int x = 0; x < TAPS; x++) {
    columns[x] = bordered((uint)sweep->left.lane[step][lane] + x, from.width, border.kind);
  }
  for (int y = 0; y < TAPS; y++) {
    const int row = bordered((uint)sweep->top.lane[step][lane] + y, from.height, border.kind);
    UNROLL
    for (int i = 0; i < TAPS * CHANNELS; i++) {
      OF_LANE(sweep->taps[step][y][i / PIECE_SAMPLES].sample, lane)
      [i % PIECE_SAMPLES] =
          bordered_sample(source, from, border, columns[i / CHANNELS], row, i % CHANNELS);
    }
  }
}

INLINE void gather_inside(Sweep* sweep, int step, global const uchar* source, Layout from) {
  UNROLL
  for (int lane = 0; lane < LANES; lane++) {
    copy_taps(sweep, step, lane, source, from);
  }
}

// Leaves out the pixels that are filled.
INLINE void gather_anywhere(Sweep* sweep, int step, global const uchar* source, Layout from,
                            Border border) {
  const Lanes inside = {as_uints(
      is_inside(from, sweep->left.step[step], sweep->top.step[step], sweep->offset.step[step]))};
  if (in_every_lane(as_ints(inside.all))) {
    gather_inside(sweep, step, source, from);
    return;
  }
  const Lanes filled = {as_uints(is_filled(sweep, step, from, border))};
  if (in_every_lane(as_ints(filled.all))) {
    return;
  }
  SCALAR_LOOP
  for (int lane = 0; lane < LANES; lane++) {
    if (inside.lane[lane]) {
      copy_taps(sweep, step, lane, source, from);
    } else if (!filled.lane[lane]) {
      copy_bordered_taps(sweep, step, lane, source, from, border);
    }
  }
}

INLINE Pixel blend_inside(const Sweep* sweep, int step) {
  Taps taps;
  UNROLL
  for (int i = 0; i < TAPS * RUN_PIECES; i++) {
    const int y = i / RUN_PIECES;
    const int first = i % RUN_PIECES * PIECE_WORDS;
    uints words[PIECE_WORDS];
    transpose(sweep->taps[step][y][i % RUN_PIECES].vectors, PIECE_WORDS, words);
    UNROLL
    for (int w = 0; w < PIECE_WORDS; w++) {
      if (first + w < RUN_WORDS) {
        taps.run[y][first + w] = words[w];
      }
    }
  }
  return interpolate(&taps, sweep->fraction_x[step], sweep->fraction_y[step]);
}

INLINE Pixel blend_anywhere(const Sweep* sweep, int step, Layout from, Border border) {
  const ints filled = is_filled(sweep, step, from, border);
  Pixel pixel = fill_pixel(border);
  if (!in_every_lane(filled)) {
    const Pixel blended = blend_inside(sweep, step);
    UNROLL
    for (int c = 0; c < CHANNELS; c++) {
      pixel.sample[c] = filled ? pixel.sample[c] : blended.sample[c];
    }
  }
  return pixel;
}

// A sweep of one step.
INLINE Pixel sample_pixels(global const uchar* source, Layout from, Border border,
                           Position position) {
  Sweep sweep;
  Reach reach = {0, 0, 0};
  aim(&sweep, 0, from, position, &reach);
  gather_anywhere(&sweep, 0, source, from, border);
  return blend_anywhere(&sweep, 0, from, border);
}
