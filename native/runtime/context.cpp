#include "runtime/context.h"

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

Queues ContextState::queuesFor(bool timed) {
  if (!timed) {
    return queues;
  }
  const std::lock_guard lock(submitting);
  if (!timedQueues) {
    timedQueues = createQueues(*this, CL_QUEUE_PROFILING_ENABLE);
  }
  return *timedQueues;
}

Context* Context::open(int device) {
  std::unique_ptr<Context> opened(new Context());
  ContextState& state = *opened->state_;
  cl_int status = CL_SUCCESS;
  state.device = deviceAt(device);
  state.context = cl::Context(state.device, nullptr, nullptr, nullptr, &status);
  check(status, "clCreateContext");
  // Some drivers load their compiler only now.
  shieldSignalHandlers();
  state.queues = createQueues(state, 0);
  return opened.release();
}

void Context::finish() {
  std::unique_lock lock(state_->submitting);
  const std::optional<Queues> timed = state_->timedQueues;
  lock.unlock();
  finishAll(state_->queues);
  if (timed) {
    finishAll(*timed);
  }
}

}  // namespace oclvision
