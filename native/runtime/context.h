#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "runtime/opencl.h"
#include "runtime/owned.h"

namespace oclvision {

#ifndef OCLVISION_BINDINGS
// Three in-order queues, so that the transfers of one frame overlap the kernels of another.
struct Queues {
  cl::CommandQueue upload;
  cl::CommandQueue compute;
  cl::CommandQueue download;
};

// An event for all that has been enqueued so far.
cl::Event markerIn(const cl::CommandQueue& queue);

// Shared by everything made on one context, so those things may be destroyed in any order.
struct ContextState {
  cl::Device device;
  cl::Context context;
  Queues queues;
  // Profiling costs about 6 microseconds a command on NVIDIA, so only timed jobs use these.
  std::optional<Queues> timedQueues;
  // Where other libraries enqueue their work on shared memory. The first is the compute queue.
  std::vector<cl::CommandQueue> peerQueues;
  // Makes setting a kernel's arguments, enqueuing it and recording its event one step.
  std::mutex submitting;

  std::atomic<int64_t> deviceBytes{0};
  std::atomic<int64_t> pinnedBytes{0};
  std::atomic<int64_t> allocations{0};

  bool isCpu() const { return (device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_CPU) != 0; }

  // They last as long as this state. Never copy one on a fast path: each release is a flush.
  const Queues& queuesFor(bool timed);

  // Both need the submitting lock, and skip `queue` itself, which is in order anyway.
  void collectPeersWork(const cl::CommandQueue& queue, std::vector<cl::Event>& waits) const;
  void holdPeersUntil(const cl::CommandQueue& queue, const cl::Event& done) const;
};
#endif

// One opened device.
class Context : public Owned {
 public:
  static Context* open(int device);
  // Retains a cl_context, and an in-order cl_command_queue for the kernels unless that is zero.
  static Context* adopt(int device, int64_t context, int64_t queue);

  // Waits for all work that has been enqueued.
  void finish();

  int64_t deviceBytes() const { return state_->deviceBytes; }
  int64_t pinnedBytes() const { return state_->pinnedBytes; }
  int64_t allocations() const { return state_->allocations; }

#ifndef OCLVISION_BINDINGS
  const std::shared_ptr<ContextState>& state() const { return state_; }
#endif

 private:
#ifndef OCLVISION_BINDINGS
  Context(const cl::Device& device, cl::Context context, const cl::CommandQueue& compute);

  std::shared_ptr<ContextState> state_ = std::make_shared<ContextState>();
#endif
};

}  // namespace oclvision
