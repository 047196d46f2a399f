#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <string>
#include <vector>

#include "runtime/memory.h"

namespace oclvision {

// Rows of pixels in device memory. A kernel receives a buffer and a `Layout` (common/image.h).
class Region {
#ifndef OCLVISION_BINDINGS
 public:
  Memory* memory;
  int offset;  // In bytes, like stride.
  int stride;
  int width;
  int height;
  int pixelBytes;

  size_t rowBytes() const { return static_cast<size_t>(width) * pixelBytes; }
  cl_int4 layout() const { return {{offset, stride, width, height}}; }
#endif
};

#ifndef OCLVISION_BINDINGS
// Every buffer that a kernel takes is wrapped in one of these, which is what orders the queues.
struct Access {
  Memory* memory;
  bool writes;
  const Region* region;
};

inline Access reads(Memory& memory) { return {&memory, false, nullptr}; }
inline Access writes(Memory& memory) { return {&memory, true, nullptr}; }
inline Access reads(const Region& region) { return {region.memory, false, &region}; }
inline Access writes(const Region& region) { return {region.memory, true, &region}; }

// How many work-groups a launch has, and of what shape.
struct Grid {
  cl::NDRange global;
  cl::NDRange local;

  static Grid ofGroups(size_t groups, size_t groupSize) {
    return {cl::NDRange(groups * groupSize), cl::NDRange(groupSize)};
  }

  // At least columns x rows work-items; the kernel skips the surplus.
  static Grid covering(size_t columns, size_t rows, size_t groupColumns, size_t groupRows) {
    const auto whole = [](size_t items, size_t group) { return ceilDiv(items, group) * group; };
    return {cl::NDRange(whole(columns, groupColumns), whole(rows, groupRows)),
            cl::NDRange(groupColumns, groupRows)};
  }
};

// A kernel whose arguments are set.
struct Launch {
  std::string stage;
  cl::Kernel kernel;
  Grid grid;
};
#endif

// The commands of one library call. Only the await functions block. Transfers and awaitCommand may
// be called from several threads at once.
class Job : public Owned {
 public:
  static Job* create(const Context& context, bool timed);

  // An event can cost a GPU as much as a small kernel. While this is set, the commands of the
  // compute queue go without, and whoever has to wait for one puts a marker behind it.
  void skipEvents(bool skip) { skipsEvents_ = skip; }

  // Lives as long as the job.
  const Region* region(Memory* memory, int offset, int stride, int width, int height,
                       int pixelBytes);
  // Dense rows of bytes that start `offset` bytes into a dense region.
  const Region* part(const Region& whole, int offset, int width, int height) {
    return region(whole.memory, whole.offset + offset, width, width, height, 1);
  }

  // Transfer some rows. `host` is the address of the first of them. They return the command's
  // number, for awaitCommand.
  int upload(const Region& to, int firstRow, int rows, int64_t host, int hostStride);
  int download(const Region& from, int firstRow, int rows, int64_t host, int hostStride);
  void copy(const Region& from, const Region& to);
  // Between two Image2Ds of one size and format.
  void copyImage(Memory& from, Memory& to);
  // Makes what kernels wrote to wrapped memory visible to the host.
  void publish(Memory& wrapped);

  // Starts the commands without waiting for them.
  void submit();
  void awaitCommand(int command);
  // Waits for every command, even after one has failed, and then reports the first failure.
  void await();

  int commandCount() const;
  std::string stage(int command) const;
  // Of a timed job that has been awaited.
  int64_t nanoseconds(int command) const;

#ifndef OCLVISION_BINDINGS
  // Arguments are values, cl::Local sizes, and buffers or regions wrapped in reads() or writes().
  template <typename... Arguments>
  void launch(const char* stage, cl::Kernel& kernel, const Grid& grid,
              const Arguments&... arguments) {
    const std::lock_guard lock(state_->submitting);
    Binder binder{kernel, {}};
    (binder.bind(arguments), ...);
    enqueueKernel(stage, kernel, grid, binder.accesses);
  }

  // For a kernel whose arguments are set, and stay so until this returns.
  void launchAsSet(const char* stage, const cl::Kernel& kernel, const Grid& grid,
                   const std::vector<Access>& accesses);

  // Runs them in order. Unless the job is timed they are one command, with one event. They must
  // outlive the job's results, and `accesses` covers them all.
  void launchAll(const std::vector<Launch>& launches, const std::vector<Access>& accesses);

  bool isTimed() const { return timed_; }

  // Repeats a word over the first bytes of a buffer.
  void fill(const char* stage, Memory& memory, cl_uint word, size_t bytes);

 private:
  struct Command {
    const char* stage;
    cl::Event event;
  };

  struct Binder {
    cl::Kernel& kernel;
    std::vector<Access> accesses;
    cl_uint next = 0;

    template <typename Value>
    void bind(const Value& value) {
      check(kernel.setArg(next++, value), "clSetKernelArg");
    }
    void bind(const Access& access);
  };

  using Enqueue = std::function<cl_int(const std::vector<cl::Event>* waits, cl::Event* done)>;

  Job(const Context& context, bool timed);

  static void requireAllowed(const std::vector<Access>& accesses);

  // Both need the submitting lock.
  int enqueue(const char* stage, const char* function, const cl::CommandQueue& queue,
              const std::vector<Access>& accesses, const Enqueue& command);
  void enqueueKernel(const char* stage, const cl::Kernel& kernel, const Grid& grid,
                     const std::vector<Access>& accesses);

  std::shared_ptr<ContextState> state_;
  const Queues& queues_;
  bool timed_;
  bool skipsEvents_ = false;
  bool skippedEvents_ = false;
  std::deque<Region> regions_;
  std::vector<Command> commands_;
  // Of the commands since the last await; absent while there are none.
  std::shared_ptr<std::atomic<bool>> finished_;
#endif
};

}  // namespace oclvision
