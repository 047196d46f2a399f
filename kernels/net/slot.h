// Channels-last images in the arena, which kernels read and write 8 channels at a time.
#pragma once

#define LANES 8
#include "common/lanes.h"

// Channel c of pixel p is at offset + p * pitch + c. Offset and pitch are multiples of 8, and the
// lanes from `channels` up to the next multiple are zero.
typedef struct {
  int offset;
  int pitch;
  int channels;
} Slot;

// Tap k of output position p lies at p * stride - pad_before + k * dilation.
typedef struct {
  int input;
  int output;
  int taps;
  int stride;
  int dilation;
  int pad_before;
  int pad_after;
} Axis;

typedef struct {
  int batch;
  Axis y;
  Axis x;
} Geometry;

#if HALF
typedef half element;

INLINE float load1(global const element* address) { return vload_half(0, address); }

// Through private memory, since not every compiler makes one access of vloada_half8.
INLINE float8 load8(global const element* aligned) {
  const uint4 bits = *(global const uint4*)aligned;
  return vload_half8(0, (const half*)&bits);
}

INLINE void store8(float8 values, global element* aligned) {
  uint4 bits;
  vstore_half8(values, 0, (half*)&bits);
  *(global uint4*)aligned = bits;
}
#else
typedef float element;

INLINE float load1(global const element* address) { return *address; }
INLINE float8 load8(global const element* aligned) { return *(global const float8*)aligned; }
INLINE void store8(float8 values, global element* aligned) { *(global float8*)aligned = values; }
#endif

INLINE int index_in(Slot slot, int pixel, int channel) {
  return slot.offset + pixel * slot.pitch + channel;
}

INLINE int vectors_of(Slot slot) { return (slot.channels + 7) / 8; }

// Stores the 8 channels from `channel` on, with zeros for those that the slot does not have.
INLINE void store_channels(float8 values, global element* arena, Slot slot, int pixel,
                           int channel) {
  store8(LANE_NUMBERS < slot.channels - channel ? values : 0.0f,
         arena + index_in(slot, pixel, channel));
}
