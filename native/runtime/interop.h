// OpenCL's own handles, for other libraries. None is retained for the caller.
#pragma once

#include <cstdint>

#include "runtime/context.h"
#include "runtime/devices.h"

namespace oclvision {

inline int64_t deviceHandle(int device) { return handleOf(deviceAt(device)); }

inline int64_t contextHandle(const Context& context) { return handleOf(context.state()->context); }

inline int64_t queueHandle(const Context& context) {
  return handleOf(context.state()->queues.compute);
}

// Retains another library's in-order queue, and keeps commands on shared memory in order with it.
inline void addPeerQueue(const Context& context, int64_t queue) {
  ContextState& state = *context.state();
  const std::lock_guard lock(state.submitting);
  state.peerQueues.push_back(retained<cl::CommandQueue>(queue));
}

}  // namespace oclvision
