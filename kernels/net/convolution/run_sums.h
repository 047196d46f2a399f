// What a CPU keeps in registers: the sums of RUN pixels and one block of output channels.
#pragma once

#include "net/convolution/ending.h"

#define BLOCK (16 * VECTORS)

typedef struct {
  float16 vector[RUN][VECTORS];
} Sums;

// Runs.java writes the table: for each member an Ending, and then its inputs.
INLINE global const Ending* ending_of(global const int* table, int member, int input_count) {
  return (global const Ending*)(table + member * (sizeof(Ending) + input_count * sizeof(Slot)) /
                                            sizeof(int));
}

INLINE void add_channel(Sums* sums, int p, float value, global const float16* weights) {
  UNROLL
  for (int v = 0; v < VECTORS; v++) {
    sums->vector[p][v] += value * weights[v];
  }
}

INLINE void add_channels(Sums* sums, global const element* const* pixels, int count,
                         global const float16* weights) {
#if HALF
  for (int first = 0; first < count; first += 8) {
    float values[RUN][8];
    UNROLL
    for (int p = 0; p < RUN; p++) {
      vstore8(load8(pixels[p] + first), 0, values[p]);
    }
    for (int c = 0; c < min(8, count - first); c++) {
      UNROLL
      for (int p = 0; p < RUN; p++) {
        add_channel(sums, p, values[p][c], weights + (first + c) * VECTORS);
      }
    }
  }
#else
#pragma unroll 1
  for (int c = 0; c < count; c++) {
    UNROLL
    for (int p = 0; p < RUN; p++) {
      add_channel(sums, p, pixels[p][c], weights + c * VECTORS);
    }
  }
#endif
}
