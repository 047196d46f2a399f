// Copies of 16 bytes from global to local memory. NVIDIA's run in the background, so that many can
// be under way at once; elsewhere each is finished when it returns.
#pragma once

#include "common/lanes.h"

#if SCHEDULE_NVIDIA
// Writes zeros, and reads nothing, unless the quad is `present`.
INLINE void start_copy(local uint4* to, global const uint4* from, bool present) {
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"((uint)(size_t)to),
               "l"((size_t)from), "r"(present ? 16 : 0)
               : "memory");
}

INLINE void end_batch_of_copies(void) { asm volatile("cp.async.commit_group;" ::: "memory"); }

// Waits until at most so many of this work-item's batches are under way.
#define await_copies(batches) asm volatile("cp.async.wait_group %0;" ::"n"(batches) : "memory")
#else
INLINE void start_copy(local uint4* to, global const uint4* from, bool present) {
  *to = present ? *from : 0;
}

INLINE void end_batch_of_copies(void) {}

#define await_copies(batches)
#endif
