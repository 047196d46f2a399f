#include "runtime/job.h"

#include <algorithm>
#include <utility>

namespace oclvision {
namespace {

using Extent = cl::array<cl::size_type, 3>;

constexpr Extent kNoOffset = {0, 0, 0};
constexpr size_t kFillPieceBytes = size_t{1} << 20;

size_t startOf(const Region& region, int row) {
  return region.offset + static_cast<size_t>(row) * region.stride;
}

Extent originOf(const Region& region, int row) {
  const size_t start = startOf(region, row);
  return {start % region.stride, start / region.stride, 0};
}

Extent extentOf(const Region& region, int rows) {
  return {region.rowBytes(), static_cast<size_t>(rows), 1};
}

bool isOneRun(const Region& region, int rows, int otherStride) {
  return rows == 1 ||
         (region.rowBytes() == static_cast<size_t>(region.stride) && otherStride == region.stride);
}

// A failed command shows only in its event: some drivers report success from everything else.
cl_int outcomeOf(const cl::Event& event) {
  const cl_int waited = event.wait();
  const cl_int status = event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>();
  return status < 0 ? status : waited;
}

}  // namespace

Job::Job(const Context& context, bool timed)
    : state_(context.state()), queues_(state_->queuesFor(timed)), timed_(timed) {}

Job* Job::create(const Context& context, bool timed) { return new Job(context, timed); }

const Region* Job::region(Memory* memory, int offset, int stride, int width, int height,
                          int pixelBytes) {
  return &regions_.emplace_back(Region{memory, offset, stride, width, height, pixelBytes});
}

void Job::Binder::bind(const Access& access) {
  accesses.push_back(access);
  bind(access.memory->object());
  if (const Region* region = access.region) {
    bind(region->layout());
  }
}

int Job::enqueue(const char* stage, const char* function, const cl::CommandQueue& queue,
                 const std::vector<Access>& accesses, const Enqueue& command) {
  std::vector<cl::Event> waits;
  bool shared = false;
  for (const Access& access : accesses) {
    access.memory->collectConflicts(queue, access.writes, waits);
    shared = shared || access.memory->shared_;
  }
  if (shared) {
    state_->collectPeersWork(queue, waits);
  }
  cl::Event done;
  const bool skips = skipsEvents_ && !shared && queue() == state_->queues.compute();
  const cl_int status = command(&waits, skips ? nullptr : &done);
  if (status != CL_SUCCESS) {
    throw Error(status, function, stage);
  }
  if (!finished_) {
    finished_ = std::make_shared<std::atomic<bool>>(false);
  }
  for (const Access& access : accesses) {
    access.memory->record({&queue, done, access.writes, finished_});
  }
  skippedEvents_ = skippedEvents_ || skips;
  if (!skips) {
    commands_.push_back({stage, done});
  }
  // Commands on the other queues are awaited before their call returns.
  if (shared && queue() == state_->queues.compute()) {
    state_->holdPeersUntil(queue, done);
  }
  return static_cast<int>(commands_.size()) - 1;
}

void Job::requireAllowed(const std::vector<Access>& accesses) {
  for (const Access& access : accesses) {
    if ((access.memory->flags_ & (access.writes ? CL_MEM_READ_ONLY : CL_MEM_WRITE_ONLY)) != 0) {
      throw std::runtime_error(access.writes ? "a kernel cannot write a CL_MEM_READ_ONLY buffer"
                                             : "a kernel cannot read a CL_MEM_WRITE_ONLY buffer");
    }
  }
}

void Job::enqueueKernel(const char* stage, const cl::Kernel& kernel, const Grid& grid,
                        const std::vector<Access>& accesses) {
  requireAllowed(accesses);
  const cl::CommandQueue& queue = queues_.compute;
  enqueue(stage, "clEnqueueNDRangeKernel", queue, accesses, [&](auto* waits, auto* done) {
    return queue.enqueueNDRangeKernel(kernel, cl::NullRange, grid.global, grid.local, waits, done);
  });
}

void Job::launchAsSet(const char* stage, const cl::Kernel& kernel, const Grid& grid,
                      const std::vector<Access>& accesses) {
  const std::lock_guard lock(state_->submitting);
  enqueueKernel(stage, kernel, grid, accesses);
}

void Job::launchAll(const std::vector<Launch>& launches, const std::vector<Access>& accesses) {
  const std::lock_guard lock(state_->submitting);
  if (timed_) {
    for (const Launch& launch : launches) {
      enqueueKernel(launch.stage.c_str(), launch.kernel, launch.grid, accesses);
    }
    return;
  }
  requireAllowed(accesses);
  const cl::CommandQueue& queue = queues_.compute;
  enqueue("layers", "clEnqueueNDRangeKernel", queue, accesses, [&](auto* waits, auto* done) {
    for (const Launch& launch : launches) {
      const cl_int status = queue.enqueueNDRangeKernel(
          launch.kernel, cl::NullRange, launch.grid.global, launch.grid.local,
          &launch == &launches.front() ? waits : nullptr,
          &launch == &launches.back() ? done : nullptr);
      if (status != CL_SUCCESS) {
        // No event would tell anyone when the earlier launches are done with their memory.
        queue.finish();
        throw Error(status, "clEnqueueNDRangeKernel", launch.stage);
      }
    }
    return CL_SUCCESS;
  });
}

int Job::upload(const Region& to, int firstRow, int rows, int64_t host, int hostStride) {
  const std::lock_guard lock(state_->submitting);
  const cl::CommandQueue& queue = queues_.upload;
  const cl::Buffer& buffer = to.memory->buffer();
  const auto* source = reinterpret_cast<const void*>(host);
  const int command =
      enqueue("upload", "clEnqueueWriteBuffer", queue, {writes(to)}, [&](auto* waits, auto* done) {
        if (isOneRun(to, rows, hostStride)) {
          return queue.enqueueWriteBuffer(buffer, CL_FALSE, startOf(to, firstRow),
                                          to.rowBytes() * rows, source, waits, done);
        }
        return queue.enqueueWriteBufferRect(buffer, CL_FALSE, originOf(to, firstRow), kNoOffset,
                                            extentOf(to, rows), to.stride, 0, hostStride, 0, source,
                                            waits, done);
      });
  check(queue.flush(), "clFlush");
  return command;
}

int Job::download(const Region& from, int firstRow, int rows, int64_t host, int hostStride) {
  const std::lock_guard lock(state_->submitting);
  const cl::CommandQueue& queue = queues_.download;
  const cl::Buffer& buffer = from.memory->buffer();
  auto* target = reinterpret_cast<void*>(host);
  const int command = enqueue(
      "download", "clEnqueueReadBuffer", queue, {reads(from)}, [&](auto* waits, auto* done) {
        if (isOneRun(from, rows, hostStride)) {
          return queue.enqueueReadBuffer(buffer, CL_FALSE, startOf(from, firstRow),
                                         from.rowBytes() * rows, target, waits, done);
        }
        return queue.enqueueReadBufferRect(buffer, CL_FALSE, originOf(from, firstRow), kNoOffset,
                                           extentOf(from, rows), from.stride, 0, hostStride, 0,
                                           target, waits, done);
      });
  check(queue.flush(), "clFlush");
  return command;
}

void Job::copy(const Region& from, const Region& to) {
  const std::lock_guard lock(state_->submitting);
  const cl::CommandQueue& queue = queues_.compute;
  const cl::Buffer& source = from.memory->buffer();
  const cl::Buffer& target = to.memory->buffer();
  const std::vector<Access> accesses = {reads(from), writes(to)};
  enqueue("copy", "clEnqueueCopyBuffer", queue, accesses, [&](auto* waits, auto* done) {
    if (isOneRun(from, from.height, to.stride)) {
      return queue.enqueueCopyBuffer(source, target, from.offset, to.offset,
                                     from.rowBytes() * from.height, waits, done);
    }
    return queue.enqueueCopyBufferRect(source, target, originOf(from, 0), originOf(to, 0),
                                       extentOf(from, from.height), from.stride, 0, to.stride, 0,
                                       waits, done);
  });
}

void Job::copyImage(Memory& from, Memory& to) {
  const std::lock_guard lock(state_->submitting);
  const cl::CommandQueue& queue = queues_.compute;
  const Extent whole = {from.image_.getImageInfo<CL_IMAGE_WIDTH>(),
                        from.image_.getImageInfo<CL_IMAGE_HEIGHT>(), 1};
  enqueue("copy", "clEnqueueCopyImage", queue, {reads(from), writes(to)},
          [&](auto* waits, auto* done) {
            return queue.enqueueCopyImage(from.image_, to.image_, kNoOffset, kNoOffset, whole,
                                          waits, done);
          });
}

void Job::fill(const char* stage, Memory& memory, cl_uint word, size_t bytes) {
  const std::lock_guard lock(state_->submitting);
  const cl::CommandQueue& queue = queues_.compute;
  // Intel's CPU runtime allocates as much as it fills, and kills the process if that fails.
  const size_t piece = state_->isCpu() ? kFillPieceBytes : bytes;
  for (size_t first = 0; first < bytes; first += piece) {
    enqueue(stage, "clEnqueueFillBuffer", queue, {writes(memory)}, [&](auto* waits, auto* done) {
      return queue.enqueueFillBuffer(memory.buffer(), word, first, std::min(piece, bytes - first),
                                     waits, done);
    });
  }
}

void Job::publish(Memory& wrapped) {
  const std::lock_guard lock(state_->submitting);
  const cl::CommandQueue& queue = queues_.compute;
  void* host = nullptr;
  enqueue("download", "clEnqueueMapBuffer", queue, {reads(wrapped)}, [&](auto* waits, auto* done) {
    cl_int status = CL_SUCCESS;
    host = queue.enqueueMapBuffer(wrapped.buffer(), CL_FALSE, CL_MAP_READ, 0, wrapped.size(), waits,
                                  done, &status);
    return status;
  });
  enqueue("download", "clEnqueueUnmapMemObject", queue, {}, [&](auto* waits, auto* done) {
    return queue.enqueueUnmapMemObject(wrapped.buffer(), host, waits, done);
  });
}

void Job::submit() { check(queues_.compute.flush(), "clFlush"); }

void Job::awaitCommand(int command) {
  std::unique_lock lock(state_->submitting);
  const Command awaited = commands_.at(command);
  lock.unlock();
  if (const cl_int status = outcomeOf(awaited.event); status != CL_SUCCESS) {
    throw Error(status, "clWaitForEvents", awaited.stage);
  }
}

void Job::await() {
  if (std::exchange(skippedEvents_, false)) {
    commands_.push_back({"kernels", markerIn(queues_.compute)});
  }
  const cl_int flushed = queues_.compute.flush();
  cl_int failure = CL_SUCCESS;
  const char* failedStage = "";
  // Last first, so that the thread sleeps only once.
  for (auto command = commands_.rbegin(); command != commands_.rend(); ++command) {
    if (const cl_int status = outcomeOf(command->event); status != CL_SUCCESS) {
      failure = status;
      failedStage = command->stage;
    }
  }
  if (failure != CL_SUCCESS) {
    throw Error(failure, "clWaitForEvents", failedStage);
  }
  check(flushed, "clFlush");
  if (finished_) {
    *std::exchange(finished_, nullptr) = true;
  }
}

int Job::commandCount() const { return static_cast<int>(commands_.size()); }

std::string Job::stage(int command) const { return commands_.at(command).stage; }

int64_t Job::nanoseconds(int command) const {
  const cl::Event& event = commands_.at(command).event;
  cl_ulong start = 0;
  cl_ulong end = 0;
  check(event.getProfilingInfo(CL_PROFILING_COMMAND_START, &start), "clGetEventProfilingInfo");
  check(event.getProfilingInfo(CL_PROFILING_COMMAND_END, &end), "clGetEventProfilingInfo");
  return static_cast<int64_t>(end - start);
}

}  // namespace oclvision
