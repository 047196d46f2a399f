// The work-group of tiled.cl, and what its local memory holds.
#pragma once

#include "net/convolution/tiling.h"

#define TEAM_SIZE 32
#define GROUP_SIZE (TEAMS_DOWN * TEAMS_ACROSS * SLICES * TEAM_SIZE)

// A stage's weights are [block of 32 channels][quad][tap][channel].
#define BLOCK 32
#define QUAD_PITCH (WINDOW_TAPS * BLOCK)
#define BLOCK_PITCH (STAGE_QUADS * QUAD_PITCH)
#define WEIGHT_QUADS (TILE_CHANNELS / BLOCK * BLOCK_PITCH)

// In the end the same memory holds sums, as floats [copy][pixel][channel].
#define SUM_PITCH (TILE_CHANNELS + 4)

INLINE int weight_offset(int channel) { return channel / BLOCK * BLOCK_PITCH + channel % BLOCK; }
