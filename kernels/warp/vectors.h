// Moves between memory's order and a vector's lanes, in ways that compile to few instructions.
#pragma once

#include "common/loose.h"
#include "warp/pixels.h"

#if LANES > 1
// A sample for each lane, as memory holds them.
#if SAMPLE_BYTES == 1
typedef WITH_LANES(uchar) samples;
#define convert_samples WITH_LANES(convert_uchar)
#elif SAMPLE_BYTES == 2
typedef WITH_LANES(ushort) samples;
#define convert_samples WITH_LANES(convert_ushort)
#else
typedef uints samples;
#define convert_samples convert_uints
#endif
typedef LOOSE(samples) LooseSamples;
typedef LOOSE(uints) LooseWords;
typedef LOOSE(uint) LooseWord;
typedef LOOSE(uint2) LoosePair;
typedef LOOSE(uchar16) LooseQuad;

// A vector that can be indexed.
typedef union {
  uints all;
  uchar16 quad[LANES / 4];
  uint lane[LANES];
  uchar byte[LANES * 4];
} Lanes;

// Tells Intel's compiler not to vectorise across work-items as well, which takes it ten seconds.
#define IN_VECTORS __attribute__((vec_type_hint(WITH_LANES(float))))

// Left alone, clang makes slow gathers and scatters of these loops, or unrolls them past their use.
#define SCALAR_LOOP _Pragma("clang loop vectorize(disable) interleave(disable) unroll(disable)")

// Hints to the cache, which read nothing and so take any address. PoCL 3 ignores prefetch().
#if defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__))
#define HINT(address, for_writing) __builtin_prefetch((const void*)(size_t)(address), for_writing)
#else
#define HINT(address, for_writing)
#endif
#define CACHE_LINE 64

INLINE void will_read(global const uchar* address, int bytes) {
  UNROLL
  for (int i = 0; i < bytes; i += CACHE_LINE) {
    HINT(address + i, 0);
  }
}

INLINE void will_write(global uchar* address, int bytes) {
  UNROLL
  for (int i = 0; i < bytes; i += CACHE_LINE) {
    HINT(address + i, 1);
  }
}

INLINE void store_first_bytes(const Lanes* vector, int count, global uchar* address) {
  const int quads = min(count / 16, LANES / 4);
  SCALAR_LOOP
  for (int i = 0; i < quads; i++) {
    ((global LooseQuad*)address)[i].value = vector->quad[i];
  }
  SCALAR_LOOP
  for (int i = 16 * quads; i < min(count, 4 * LANES); i++) {
    address[i] = vector->byte[i];
  }
}

// Like all(), which PoCL makes a branch for every few lanes.
INLINE bool in_every_lane(ints condition) {
#if LANES == 16
  const int8 eight = condition.lo & condition.hi;
#else
  const int8 eight = condition;
#endif
  const int4 four = eight.lo & eight.hi;
  const int2 two = four.lo & four.hi;
  return (two.lo & two.hi) < 0;
}

// Exchanges the second half of each block of 2 * `size` lanes in `a` with the first half in `b`.
INLINE void exchange(uints* a, uints* b, int size) {
  const Lanes first = {*a}, second = {*b};
  Lanes low, high;
  UNROLL
  for (int i = 0; i < LANES; i++) {
    low.lane[i] = i & size ? second.lane[i - size] : first.lane[i];
    high.lane[i] = i & size ? second.lane[i] : first.lane[i + size];
  }
  *a = low.all;
  *b = high.all;
}

// Takes `count` vectors as squares of words side by side, and turns each about its diagonal. The
// count is a power of two, up to LANES.
INLINE void transpose(const uints* vectors, int count, uints* turned) {
  uints rows[LANES];
  UNROLL
  for (int i = 0; i < LANES; i++) {
    if (i < count) {
      rows[i] = vectors[i];
    }
  }
  UNROLL
  for (int size = 1; size < LANES; size *= 2) {
    UNROLL
    for (int i = 0; i < LANES; i++) {
      if (i + size < count && !(i & size)) {
        exchange(&rows[i], &rows[i + size], size);
      }
    }
  }
  UNROLL
  for (int i = 0; i < LANES; i++) {
    if (i < count) {
      turned[i] = rows[i];
    }
  }
}
#else
INLINE bool in_every_lane(int condition) { return condition; }
#endif
