// Convolution on a GPU, as a matrix product whose left side is never written out. A work-group
// makes a tile of pixels and channels. It keeps the input under the tile in local memory, so that
// all taps share one copy, and its teams of 32 work-items each sum a patch of the tile.
#include "net/convolution/ending.h"
#include "net/convolution/stages.h"

#if SCHEDULE_NVIDIA
#include "net/convolution/patch_tensor_cores.h"
#else
#include "net/convolution/patch_portable.h"
#endif

// What the ending needs comes with the first stage: for each block its biases and its slopes, and
// then the Ending itself.
#define BLOCK_CONSTANT_QUADS (2 * BLOCK / 4)
#define CONSTANT_QUADS (TILE_CHANNELS / BLOCK * BLOCK_CONSTANT_QUADS)
#define ENDING_QUADS (sizeof(Ending) / 16)

INLINE void copy_constants(global const uint4* constants, int blocks, global const uint4* ending,
                           local uint4* copy, uint item) {
  for (uint i = item; i < CONSTANT_QUADS + ENDING_QUADS; i += GROUP_SIZE) {
    const bool present = i < min(blocks * BLOCK_CONSTANT_QUADS, CONSTANT_QUADS);
    global const uint4* from =
        i < CONSTANT_QUADS ? constants + (present ? i : 0) : ending + (i - CONSTANT_QUADS);
    start_copy(copy + i, from, present || i >= CONSTANT_QUADS);
  }
}

INLINE float8 eight_at(local const float* aligned) {
  return (float8)(((local const float4*)aligned)[0], ((local const float4*)aligned)[1]);
}

INLINE float8 total_at(local const float* sums, float8 biases) {
  UNROLL
  for (int copy = 0; copy < SUM_COPIES; copy++) {
    biases += eight_at(sums + copy * TILE_PIXELS * SUM_PITCH);
  }
  return biases;
}

INLINE float8 largest_of_four(local const float* sums, float8 biases, Activation activation,
                              float8 slopes) {
  float8 largest = -FLT_MAX;
#pragma unroll 1
  for (int i = 0; i < 4; i++) {
    const float8 total = total_at(sums + (i / 2 * POOLED_TILE_WIDTH + i % 2) * SUM_PITCH, biases);
    largest = larger(largest, activate8(activation, total, slopes));
  }
  return largest;
}

INLINE void finish_tile(global element* arena, Tiling tiling, local const float* sums,
                        local const uint4* constants, Origin origin) {
  const Ending ending = *(local const Ending*)(constants + CONSTANT_QUADS);
  const uint channel = get_local_id(0) % (TILE_CHANNELS / 8) * 8;
  if (origin.first_channel + channel >= ending.output.channels) {
    return;
  }
  local const float* own =
      (local const float*)constants + channel / BLOCK * 2 * BLOCK + channel % BLOCK;
  const float8 biases = eight_at(own);
  const float8 slopes = eight_at(own + BLOCK);
#pragma unroll 1
  for (uint i = get_local_id(0) / (TILE_CHANNELS / 8); i < TILE_PIXELS;
       i += GROUP_SIZE / (TILE_CHANNELS / 8)) {
    const int pixel = output_pixel(tiling, origin, i);
    local const float* own_sums = sums + i * SUM_PITCH + channel;
    if (pixel >= 0 && tiling.pools) {
      store_channels(largest_of_four(own_sums, biases, ending.activation, slopes), arena,
                     ending.output, pixel, origin.first_channel + channel);
    } else if (pixel >= 0) {
      finish(arena, ending, total_at(own_sums, biases), slopes, pixel,
             origin.first_channel + channel);
    }
  }
}

// The second dimension counts the members. For each, the table has an Ending and then the sources.
kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void convolve_tiles(
    global element* arena, Tiling tiling, int blocks, global const uint4* restrict table,
    global const uint4* restrict weights, global const uint4* restrict constants) {
  local uint4 memory[LOCAL_QUADS];
  local uint4 own_constants[CONSTANT_QUADS + ENDING_QUADS];

  const Origin origin = origin_of(tiling, get_group_id(0));
  const int member = get_group_id(1);
  const int block = member * blocks + origin.first_channel / BLOCK;
  const int windows = tiling.y.windows * tiling.x.windows;
  table += member * (ENDING_QUADS + (tiling.quads + 1) / 2);

  const uint item = get_local_id(0);
  Feed feed = {(global const uint4*)arena, (global const int2*)(table + ENDING_QUADS),
               weights + (size_t)block * tiling.quads * windows * QUAD_PITCH,
               blocks - origin.first_channel / BLOCK, origin};
  copy_constants(constants + block * BLOCK_CONSTANT_QUADS, feed.blocks, table, own_constants, item);
#pragma unroll 1
  for (int buffer = 0; buffer < BUFFERS; buffer++) {
    feed_stage(&feed, tiling, memory, item);
  }

  const uint team = item / TEAM_SIZE;
  const uint lane = item % TEAM_SIZE;
  const int first_pixel = team % TEAMS_DOWN * PATCH_PIXELS;
  const int first_channel = team / TEAMS_DOWN % TEAMS_ACROSS * PATCH_CHANNELS;
  const int slice = team / (TEAMS_DOWN * TEAMS_ACROSS);
  const int first_quad = 2 * STEPS * slice;
  Patch patch = start_patch(tiling, first_pixel, lane);
  const int stages = stages_of(tiling);
#pragma unroll 1
  for (int stage = 0; stage < stages; stage++) {
    await_copies(BUFFERS - 1);
    barrier(CLK_LOCAL_MEM_FENCE);
    local const uint4* buffer = memory + (uint)stage % BUFFERS * BUFFER_QUADS;
    multiply(&patch, tiling, buffer + WEIGHT_QUADS + first_quad,
             buffer + weight_offset(first_channel) + first_quad * QUAD_PITCH, lane);
    barrier(CLK_LOCAL_MEM_FENCE);
    feed_stage(&feed, tiling, memory, item);
  }

  // Slices that have no copy of the sums to themselves take turns.
  local float* sums = (local float*)memory;
  UNROLL
  for (int turn = 0; turn < SLICES / SUM_COPIES; turn++) {
    if (slice / SUM_COPIES == turn) {
      put_sums(&patch,
               sums + (slice % SUM_COPIES * TILE_PIXELS + first_pixel) * SUM_PITCH + first_channel,
               lane, turn > 0);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  finish_tile(arena, tiling, sums, own_constants, origin);
}
