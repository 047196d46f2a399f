#include "runtime/context.h"

#include <utility>

#include "runtime/devices.h"
#include "runtime/signals.h"

namespace oclvision {
namespace {

Queues createQueues(const ContextState& state, cl_command_queue_properties properties) {
  const auto create = [&] {
    cl_int status = CL_SUCCESS;
    cl::CommandQueue queue(state.context, state.device, properties, &status);
    check(status, "clCreateCommandQueue");
    return queue;
  };
  return {create(), create(), create()};
}

void finishAll(const Queues& queues) {
  check(queues.upload.finish(), "clFinish");
  check(queues.compute.finish(), "clFinish");
  check(queues.download.finish(), "clFinish");
}

}  // namespace

cl::Event markerIn(const cl::CommandQueue& queue) {
  cl::Event marker;
  check(queue.enqueueMarkerWithWaitList(nullptr, &marker), "clEnqueueMarkerWithWaitList");
  return marker;
}

const Queues& ContextState::queuesFor(bool timed) {
  if (!timed) {
    return queues;
  }
  const std::lock_guard lock(submitting);
  if (!timedQueues) {
    timedQueues = createQueues(*this, CL_QUEUE_PROFILING_ENABLE);
  }
  return *timedQueues;
}

void ContextState::collectPeersWork(const cl::CommandQueue& queue,
                                    std::vector<cl::Event>& waits) const {
  for (const cl::CommandQueue& peer : peerQueues) {
    if (peer() != queue()) {
      waits.push_back(markerIn(peer));
      check(peer.flush(), "clFlush");
    }
  }
}

void ContextState::holdPeersUntil(const cl::CommandQueue& queue, const cl::Event& done) const {
  const std::vector<cl::Event> waits = {done};
  for (const cl::CommandQueue& peer : peerQueues) {
    if (peer() != queue()) {
      check(queue.flush(), "clFlush");
      check(peer.enqueueBarrierWithWaitList(&waits), "clEnqueueBarrierWithWaitList");
    }
  }
}

Context::Context(const cl::Device& device, cl::Context context, const cl::CommandQueue& compute) {
  // Some drivers load their compiler only with the first context.
  shieldSignalHandlers();
  state_->device = device;
  state_->context = std::move(context);
  state_->queues = createQueues(*state_, 0);
  if (compute() != nullptr) {
    state_->queues.compute = compute;
  }
  state_->peerQueues = {state_->queues.compute};
}

Context* Context::open(int device) {
  cl_int status = CL_SUCCESS;
  cl::Context context(deviceAt(device), nullptr, nullptr, nullptr, &status);
  check(status, "clCreateContext");
  return new Context(deviceAt(device), std::move(context), {});
}

Context* Context::adopt(int device, int64_t context, int64_t queue) {
  return new Context(deviceAt(device), retained<cl::Context>(context),
                     retained<cl::CommandQueue>(queue));
}

void Context::finish() {
  std::unique_lock lock(state_->submitting);
  const Queues* timed = state_->timedQueues ? &*state_->timedQueues : nullptr;
  lock.unlock();
  finishAll(state_->queues);
  if (timed != nullptr) {
    finishAll(*timed);
  }
}

}  // namespace oclvision
