// A work-item makes a patch of PATCH_ROWS rows and PATCH_STEPS steps across. On a GPU the patches
// of a work-group interleave, so that neighbours write neighbouring pixels.
#pragma once

#include "common/lanes.h"

#define PATCH_COLUMNS (PATCH_STEPS * LANES)

INLINE int patch_step(void) { return get_local_size(0) * LANES; }

INLINE int first_patch_column(void) {
  return get_group_id(0) * PATCH_STEPS * patch_step() + get_local_id(0) * LANES;
}

INLINE int first_patch_row(void) { return get_global_id(1) * PATCH_ROWS; }

// An image may be taller than a launch can be, and then a work-item makes several patches.
INLINE int next_patch_row(int row) {
  const int skipped = (row + 1) % PATCH_ROWS == 0 ? (get_global_size(1) - 1) * PATCH_ROWS : 0;
  return row + 1 + skipped;
}
