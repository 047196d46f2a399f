// How the warps of a work-group, and the work-groups of a launch, wait for each other.
#pragma once

#include "common/lanes.h"

// PTX's mbarrier. A phase ends when all arrivals are in and all announced bytes have landed.
typedef ulong Signal;

INLINE uint address_of(local const void* pointer) { return (uint)(size_t)pointer; }

INLINE void init_signal(local Signal* signal, uint arrivals) {
  asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(address_of(signal)), "r"(arrivals)
               : "memory");
}

INLINE void show_signals_to_bulk_copies(void) { asm volatile("fence.proxy.async;" ::: "memory"); }

INLINE void arrive(local Signal* signal) {
  asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(address_of(signal)) : "memory");
}

// Arrives once this work-item's start_copy calls are done.
INLINE void arrive_after_copies(local Signal* signal) {
  asm volatile("cp.async.mbarrier.arrive.noinc.shared.b64 [%0];" ::"r"(address_of(signal))
               : "memory");
}

INLINE void arrive_and_announce(local Signal* signal, uint bytes) {
  asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(address_of(signal)),
               "r"(bytes)
               : "memory");
}

INLINE void start_bulk_copy(local void* to, global const void* from, uint bytes,
                            local Signal* signal) {
  asm volatile(
      "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];" ::
          "r"(address_of(to)),
      "l"((size_t)from), "r"(bytes), "r"(address_of(signal))
      : "memory");
}

// Waits for the end of the phase with this parity. The one before the first counts as ended.
INLINE void await_phase(local Signal* signal, uint parity) {
  asm volatile(
      "{ .reg .pred p; again: mbarrier.try_wait.parity.shared.b64 p, [%0], %1; @!p bra again; }" ::
          "r"(address_of(signal)),
      "r"(parity)
      : "memory");
}

INLINE int from_lane(int value, uint lane) {
  asm volatile("shfl.sync.idx.b32 %0, %0, %1, 31, 0xffffffff;" : "+r"(value) : "r"(lane));
  return value;
}

// Tells the compiler that a warp agrees on a value, which can then live in a shared register.
INLINE int agreed(int value) { return from_lane(value, 0); }

INLINE void meet_warp(void) { asm volatile("bar.warp.sync 0xffffffff;" ::: "memory"); }

// A barrier for some of the work-group's warps.
#define meet(number, items) \
  asm volatile("barrier.sync %0, %1;" ::"n"(number), "n"(items) : "memory")

// Whoever sees the count also sees what was written before it went up.
INLINE void count_up(global uint* counter) {
  asm volatile("red.release.gpu.global.add.u32 [%0], 1;" ::"l"((size_t)counter) : "memory");
}

INLINE void await_count(global const uint* counter, uint count) {
  uint seen;
  do {
    asm volatile("ld.acquire.gpu.global.u32 %0, [%1];"
                 : "=r"(seen)
                 : "l"((size_t)counter)
                 : "memory");
  } while (seen < count);
}
