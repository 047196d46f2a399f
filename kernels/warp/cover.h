// What resizing by area needs on any schedule. Define Summand, a float vector type, first.
#pragma once

#include "common/lanes.h"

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

// Kahan's sum, since a pixel may cover millions.
typedef struct {
  Summand total, lost;
} Sum;

INLINE void add(Sum* sum, Summand value) {
  const Summand term = value - sum->lost;
  const Summand total = sum->total + term;
  sum->lost = fabs(total) < INFINITY ? (total - sum->total) - term : 0.0f;
  sum->total = total;
}

// So many pixels add up well enough without it.
#define SHORT_RUN 32
