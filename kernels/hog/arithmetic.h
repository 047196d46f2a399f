// From pixels to normalised blocks, with the roundings and ties of OpenCV's HOGDescriptor.
#pragma once

#include "common/lanes.h"
#include "hog/plan.h"

typedef struct {
  floats channel[CHANNELS];
} Colour;

typedef struct {
  floats magnitude;
  floats bin;  // From -0.5 to BINS - 0.5; the bins' centres are whole numbers.
} Gradient;

// The packed pixels at `columns` of a row, and those to their right.
INLINE void load_pairs(global const uint* row, const int* columns, uints* left, uints* right) {
#if LANES == 1
  *left = row[columns[0]];
  *right = row[columns[0] + 1];
#else
#define PAIR(lane) vload2(0, row + columns[lane])
  const uint16 pairs =
      (uint16)(PAIR(0), PAIR(1), PAIR(2), PAIR(3), PAIR(4), PAIR(5), PAIR(6), PAIR(7));
  *left = pairs.even;
  *right = pairs.odd;
#endif
}

// Weights add up to 256, so two channels fit side by side in the halves of a word.
INLINE uints blend(uints first, uints second, uints weight) {
  return first * (256 - weight) + second * weight;
}

// A pixel of a level as INTER_LINEAR_EXACT makes it: 8-bit weights and a single rounding.
INLINE void resample(global const uint* image, int width, const int* columns, uints across,
                     int row_tap, ints* samples) {
  global const uint* row = image + tap_pixel(row_tap) * width;
  uints blended[2][CHANNELS];
  UNROLL
  for (int y = 0; y < 2; y++) {
    uints left, right;
    load_pairs(row + y * width, columns, &left, &right);
#if CHANNELS == 1
    blended[y][0] = blend(left, right, across);
#else
    const uints blue_red = blend(left & 0xff00ff, right & 0xff00ff, across);
    blended[y][0] = blue_red & 0xffff;
    blended[y][1] = blend(left >> 24, right >> 24, across);
    blended[y][2] = blue_red >> 16;
#endif
  }
  UNROLL
  for (int c = 0; c < CHANNELS; c++) {
    const uints down = tap_weight(row_tap);
    samples[c] = as_ints((blend(blended[0][c], blended[1][c], down) + 32768) >> 16);
  }
}

// Which channel wins depends on the last bit of a root, and a GPU's sqrt may miss that bit. Java
// chooses vectors only for devices whose sqrt is correctly rounded.
#define ROOTS_FROM_TABLE (GAMMA && LANES == 1)
#if ROOTS_FROM_TABLE
#define brightness(sample, roots) as_float((roots)[sample])
#elif GAMMA
#define brightness(sample, roots) sqrt(convert_floats(sample))
#else
#define brightness(sample, roots) convert_floats(sample)
#endif

// A fused multiply-add would break ties between channels that OpenCV keeps.
INLINE floats squared_length(floats x, floats y) {
#pragma OPENCL FP_CONTRACT OFF
  return x * x + y * y;
}

// OpenCV's polynomial for the arc tangent, scaled to bins.
INLINE floats bin_of(floats dx, floats dy) {
  const float half_turn = SIGNED_GRADIENTS ? 0.5f * BINS : BINS;
  const float per_radian = half_turn / M_PI_F;
  const floats x = fabs(dx);
  const floats y = fabs(dy);
  const floats c = smaller(x, y) / (larger(x, y) + 2.220446e-16f);
  const floats c2 = c * c;
  floats bin = -0.04432655554792128f * per_radian;
  bin = bin * c2 + 0.1555786518463281f * per_radian;
  bin = bin * c2 - 0.3258083974640975f * per_radian;
  bin = (bin * c2 + 0.9997878412794807f * per_radian) * c;
  bin = y > x ? 0.5f * half_turn - bin : bin;
#if SIGNED_GRADIENTS
  bin = dx < 0 ? half_turn - bin : bin;
  bin = dy < 0 ? 2 * half_turn - bin : bin;
#else
  bin = (as_ints(dx) ^ as_ints(dy)) < 0 ? half_turn - bin : bin;
#endif
  return bin - 0.5f;
}

// Of the channel that changes most. Of equal ones the first wins, or the last where `late` is 1.
INLINE Gradient gradient_of(Colour left, Colour right, Colour above, Colour below, ints late) {
  floats dx = right.channel[0] - left.channel[0];
  floats dy = below.channel[0] - above.channel[0];
  floats strongest = squared_length(dx, dy);
  UNROLL
  for (int c = 1; c < CHANNELS; c++) {
    const floats other_dx = right.channel[c] - left.channel[c];
    const floats other_dy = below.channel[c] - above.channel[c];
    const floats strength = squared_length(other_dx, other_dy);
    // Floats that are not negative are ordered like their bits.
    const ints wins = as_ints(strength) + late > as_ints(strongest);
    dx = wins ? other_dx : dx;
    dy = wins ? other_dy : dy;
    strongest = larger(strength, strongest);
  }
  const Gradient gradient = {sqrt(strongest), bin_of(dx, dy)};
  return gradient;
}

INLINE floats share_at(Gradient gradient, float centre) {
  return larger(gradient.magnitude - gradient.magnitude * fabs(gradient.bin - centre), 0.0f);
}

// Zero for all but the two nearest bins. Asking every bin keeps histograms in registers.
INLINE floats vote_for(Gradient gradient, int bin) {
  floats vote = share_at(gradient, bin);
  if (bin == 0) {
    vote += share_at(gradient, BINS);
  }
  if (bin == BINS - 1) {
    vote += share_at(gradient, -1);
  }
  return vote;
}

constant float GAUSSIAN_X[BLOCK_WIDTH] = {GAUSSIAN_ACROSS};
constant float GAUSSIAN_Y[BLOCK_HEIGHT] = {GAUSSIAN_DOWN};

// Both the Gaussian and the sharing between cells are products of one factor for each axis. In an
// unrolled loop these fold to constants.
INLINE float cell_share(int pixel, int cell, int cell_size) {
  // Whole numbers in floats, because Oclgrind lacks the integer abs that this would become.
  const float distance = 2 * pixel + 1 - (2 * cell + 1) * cell_size;
  const float nearness = 2 * cell_size - (distance < 0 ? -distance : distance);
  return nearness > 0 ? nearness * (0.5f / cell_size) : 0.0f;
}

INLINE float weight_across(int x, int cell) {
  return GAUSSIAN_X[x] * cell_share(x, cell, CELL_WIDTH);
}

INLINE float weight_down(int y, int cell) {
  return y < BLOCK_HEIGHT ? GAUSSIAN_Y[y] * cell_share(y, cell, CELL_HEIGHT) : 0.0f;
}

// L2-Hys: a block's values are scaled and clipped, and then scaled again.
INLINE floats scale_before_clip(floats squares) {
  return 1.0f / (sqrt(squares) + 0.1f * BLOCK_LENGTH);
}

INLINE floats clipped(floats value, floats scale) { return smaller(value * scale, CLIP); }

INLINE floats scale_after_clip(floats squares) { return 1.0f / (sqrt(squares) + 0.001f); }
