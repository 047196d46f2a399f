// Products of 64 pixels in registers and PATCH_CHANNELS weights in local memory, which the four
// warps of a warpgroup start together and the tensor cores finish in the background.
#pragma once

#include "net/convolution/hopper/signals.h"

// A work-item has, of every 8 columns, two in each of two rows.
#define OWN_SUMS (PATCH_CHANNELS / 2)
#define STRIPS (PATCH_PIXELS / 64)

// HopperPtx.java takes the comment marks away.
#define SM_90A(instruction) "//sm_90a " instruction "\n"

#define FOUR(s, i) "+f"(s[i]), "+f"(s[(i) + 1]), "+f"(s[(i) + 2]), "+f"(s[(i) + 3])
#define SIXTEEN(s, i) FOUR(s, i), FOUR(s, (i) + 4), FOUR(s, (i) + 8), FOUR(s, (i) + 12)
#define FIRST_16 "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15"
#define SECOND_16 "%16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31"
#define THIRD_16 "%32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47"
#define FOURTH_16 "%48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63"

#if PATCH_CHANNELS == 32
#define SHAPE "m64n32"
#define SUMS(s) SIXTEEN(s, 0)
#define OPERANDS "{" FIRST_16 "}, {%16, %17, %18, %19}, %20"
#elif PATCH_CHANNELS == 64
#define SHAPE "m64n64"
#define SUMS(s) SIXTEEN(s, 0), SIXTEEN(s, 16)
#define OPERANDS "{" FIRST_16 ", " SECOND_16 "}, {%32, %33, %34, %35}, %36"
#else
#define SHAPE "m64n128"
#define SUMS(s) SIXTEEN(s, 0), SIXTEEN(s, 16), SIXTEEN(s, 32), SIXTEEN(s, 48)
#define OPERANDS \
  "{" FIRST_16 ", " SECOND_16 ", " THIRD_16 ", " FOURTH_16 "}, {%64, %65, %66, %67}, %68"
#endif

// The settings say whether to add to the sums, and that nothing is negated or transposed.
#define DEFINE_PRODUCT(name, types, settings)                                              \
  INLINE void name(float* sums, uint4 x, ulong weights) {                                  \
    asm volatile(                                                                          \
        SM_90A("wgmma.mma_async.sync.aligned." SHAPE types " " OPERANDS ", " settings ";") \
        : SUMS(sums)                                                                       \
        : "r"(x.x), "r"(x.y), "r"(x.z), "r"(x.w), "l"(weights));                           \
  }

DEFINE_PRODUCT(add_f16, "k16.f32.f16.f16", "1, 1, 1, 0")
DEFINE_PRODUCT(set_bf16, "k16.f32.bf16.bf16", "0, 1, 1, 0")
DEFINE_PRODUCT(add_bf16, "k16.f32.bf16.bf16", "1, 1, 1, 0")
DEFINE_PRODUCT(add_tf32, "k8.f32.tf32.tf32", "1, 1, 1")

// Describes two rows of quads, one quad for each channel. Adding to it moves both by so many quads.
INLINE ulong describe_weights(local const uint4* first, uint quads_between_rows) {
  const uint eight_channels = 8;
  return upsample(eight_channels, quads_between_rows << 16 | (address_of(first) & 0x3ffff) >> 4);
}

INLINE void start_products(void) { asm volatile(SM_90A("wgmma.fence.sync.aligned;")::: "memory"); }

INLINE void end_products(void) {
  asm volatile(SM_90A("wgmma.commit_group.sync.aligned;")::: "memory");
}

// Waits until at most so many batches of products are under way.
#define await_products(batches) \
  asm volatile(SM_90A("wgmma.wait_group.sync.aligned %0;")::"n"(batches) : "memory")

// Keeps the compiler from moving a use of the sums across this point.
INLINE void hold(float* sums) { asm volatile("" : SUMS(sums)::"memory"); }
