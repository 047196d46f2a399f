// What NVIDIA's tensor cores multiply.
#pragma once

#include "net/slot.h"

// Each eight lanes name the rows of one matrix, and every lane receives a word of all four.
INLINE uint4 load_matrices(local const uint4* row) {
  uint a, b, c, d;
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(a), "=r"(b), "=r"(c), "=r"(d)
               : "r"((uint)(size_t)row)
               : "memory");
  return (uint4)(a, b, c, d);
}

#if HALF
typedef uint4 Operand;

INLINE Operand operand_of(uint4 words, bool is_weight) { return words; }
#else
// Tensor cores take 11 bits of a float, its head. With what remains, its tail,
//   x w = head(x) head(w) + (tail(x) w + head(x) tail(w)).
// The bracket is 2^-11 of the whole, so bfloat16 is precise enough for it and has float's range.
typedef struct {
  uint4 heads;
  uint4 pairs;
} Operand;

INLINE uint pair_of(float first, float second) {
  uint pair;
  asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(first), "f"(second));
  return pair;
}

INLINE Operand operand_of(uint4 words, bool is_weight) {
  const uint4 heads = (words + 0x1000) & 0xffffe000;
  const float4 tails = as_float4(words) - as_float4(heads);
  const float4 first = is_weight ? as_float4(words) : tails;
  const float4 second = is_weight ? tails : as_float4(heads);
  const Operand operand = {heads, (uint4)(pair_of(first.x, second.x), pair_of(first.y, second.y),
                                          pair_of(first.z, second.z), pair_of(first.w, second.w))};
  return operand;
}
#endif
