// What every convolution does with its sums.
#pragma once

#include "net/activation.h"
#include "net/slot.h"

// Member.java writes it. A residual with no channels is absent.
typedef struct {
  Slot output;
  Slot residual;
  Slot late_residual;
  Activation activation;
} Ending;

// For 8 channels of one pixel, whose sums include the bias.
INLINE void finish(global element* arena, Ending ending, float8 sums, float8 slopes, int pixel,
                   int channel) {
  if (ending.residual.channels > 0) {
    sums += load8(arena + index_in(ending.residual, pixel, channel));
  }
  sums = activate8(ending.activation, sums, slopes);
  if (ending.late_residual.channels > 0) {
    sums += load8(arena + index_in(ending.late_residual, pixel, channel));
  }
  store_channels(sums, arena, ending.output, pixel, channel);
}
