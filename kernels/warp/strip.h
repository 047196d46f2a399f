// A strip is LANES rows of a resize's destination, held with a row in each lane. A vector is then
// one sample of one column, and filtering across is plain arithmetic at any scale.
#pragma once

#include "warp/vectors.h"

// How many samples of each source row a strip holds at a time: room for any short footprint.
#define HELD_SAMPLES 256
// How many pixels are made before they are written: whole vectors of words.
#define MADE_PIXELS (LANES * 4)
#define SAMPLES_PER_WORD (4 / SAMPLE_BYTES)

// Room on each side for the replicated edge.
#define HELD_MARGIN (TAPS / 2 * CHANNELS)
// Going down, so many vectors share each row's address and weight.
#define VECTORS_AT_ONCE 4

// Some of the source's columns, filtered down to the strip's rows, as the bits of floats.
typedef struct {
  uints samples[HELD_SAMPLES + 2 * HELD_MARGIN];
  int first_sample;
  int end_column;  // The first that is not all there.
} Held;

INLINE const uints* held_column(const Held* held, int column) {
  return held->samples + (uint)(column * CHANNELS - held->first_sample);
}

// LANES samples that lie side by side, of which only `count` may exist.
INLINE floats load_values(global const uchar* address, int count) {
  if (count >= LANES) {
    return value_of(convert_uints(((global const LooseSamples*)address)->value));
  }
  Lanes bits = {0};
  SCALAR_LOOP
  for (int i = 0; i < count; i++) {
    bits.lane[i] = load_sample(address + i * SAMPLE_BYTES);
  }
  return value_of(bits.all);
}

// Adds a row's part to some vectors, or starts them with it.
INLINE void accumulate(floats* values, bool starts, float weight, global const uchar* row,
                       int vectors, int count) {
  will_read(row + HELD_SAMPLES * SAMPLE_BYTES, vectors * sizeof(samples));
  UNROLL
  for (int v = 0; v < VECTORS_AT_ONCE; v++) {
    if (v < vectors) {
      const floats value = load_values(row + v * sizeof(samples), count);
      values[v] = starts ? weight * value : values[v] + weight * value;
    }
  }
}

// Writes the first `bytes` of each of the first `rows` lanes' samples.
INLINE void write_strip(const uints* made, int bytes, int rows, global uchar* address, int stride) {
  for (int start = 0; start < bytes; start += sizeof(uints)) {
    uints words[LANES];
    UNROLL
    for (int w = 0; w < LANES; w++) {
      uints word = 0;
      UNROLL
      for (int i = 0; i < SAMPLES_PER_WORD; i++) {
        const uints bits = (made + start / SAMPLE_BYTES)[w * SAMPLES_PER_WORD + i];
        word |= (bits & SAMPLE_MASK) << (i * 8 * SAMPLE_BYTES);
      }
      words[w] = word;
    }
    transpose(words, LANES, words);
    if (rows == LANES && bytes - start >= (int)sizeof(uints)) {
      UNROLL
      for (int row = 0; row < LANES; row++) {
        global uchar* target = address + start + (size_t)row * stride;
        will_write(target + MADE_PIXELS * PIXEL_BYTES, 1);
        ((global LooseWords*)target)->value = words[row];
      }
    } else {
      Lanes parts[LANES];
      UNROLL
      for (int row = 0; row < LANES; row++) {
        parts[row].all = words[row];
      }
      for (int row = 0; row < rows; row++) {
        store_first_bytes(&parts[row], bytes - start, address + start + row * stride);
      }
    }
  }
}
