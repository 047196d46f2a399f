#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "runtime/context.h"

namespace oclvision {

// A buffer or image that remembers the commands that last used it, so that later ones can wait for
// them. Kernels may read any aligned 16 bytes that overlap what was asked for.
class Memory : public Owned {
 public:
  static Memory* create(const Context& context, size_t bytes);

  // Lets a device that shares the host's memory work on it in place. The address must be the start
  // of a page, and the memory must outlive the commands that use it.
  static Memory* wrap(const Context& context, int64_t address, size_t bytes, bool writable);

  // An RGBA Image2D of floats or halves.
  static Memory* createImage(const Context& context, int width, int height, bool half);

  // Retains someone else's cl_mem, which must be a buffer of this context.
  static Memory* adopt(const Context& context, int64_t buffer);

  // The cl_mem, not retained. From now on its commands keep in order with the peer queues.
  int64_t share();

  size_t size() const { return size_; }

#ifndef OCLVISION_BINDINGS
  // Starts as a copy of `contents` where that is given.
  Memory(std::shared_ptr<ContextState> state, size_t bytes, const void* contents = nullptr);
  // Keeps a buffer that lives elsewhere, and so does not count as device memory.
  Memory(std::shared_ptr<ContextState> state, cl::Buffer buffer, size_t bytes);
  ~Memory() override;

  const cl::Buffer& buffer() const { return buffer_; }
  // Unlike an address or a cl_mem, never that of an earlier buffer.
  int64_t serial() const { return serial_; }
  // What a kernel receives: the buffer or the image.
  const cl::Memory& object() const;

 private:
  friend class Job;

  struct Use {
    const cl::CommandQueue* queue;
    cl::Event event;  // Null until someone has to wait, if the job skipped events.
    bool wrote;
    // Spares later commands a wait on another queue, which costs even when it is over.
    std::shared_ptr<const std::atomic<bool>> finished;

    const cl::Event& end();
  };

  // Both need the context's submitting lock.
  void collectConflicts(const cl::CommandQueue& queue, bool writing,
                        std::vector<cl::Event>& conflicts);
  void record(const Use& use);

  static inline std::atomic<int64_t> created_ = 0;

  const int64_t serial_ = created_++;
  std::shared_ptr<ContextState> state_;
  cl::Buffer buffer_;
  cl::Image2D image_;
  size_t size_;
  cl_mem_flags flags_ = CL_MEM_READ_WRITE;
  bool shared_ = false;
  int64_t countedBytes_ = 0;
  // The last write, and each queue's last read since then.
  std::vector<Use> uses_;
#endif
};

// Host memory that a GPU copies to and from at full speed.
class PinnedMemory : public Owned {
 public:
  static PinnedMemory* create(const Context& context, size_t bytes);

  // Another owner of the same memory, which lives until its last owner is destroyed.
  PinnedMemory* share() const;

  int64_t hostAddress() const;

#ifndef OCLVISION_BINDINGS
 private:
  class Mapping;
  explicit PinnedMemory(std::shared_ptr<Mapping> mapping) : mapping_(std::move(mapping)) {}

  std::shared_ptr<Mapping> mapping_;
#endif
};

// Where a direct ByteBuffer's bytes are.
inline int64_t addressOf(const signed char* bytes) { return reinterpret_cast<intptr_t>(bytes); }

#ifndef OCLVISION_BINDINGS
inline size_t ceilDiv(size_t dividend, size_t divisor) {
  return (dividend + divisor - 1) / divisor;
}

// A feature's working memory, which grows to the largest size that is asked for.
class Scratch {
 public:
  explicit Scratch(const Context& context) : state_(context.state()) {}

  // The contents are lost when it grows. Commands in flight keep the old buffer alive.
  Memory& atLeast(size_t bytes);
  void release() { memory_.reset(); }

 private:
  std::shared_ptr<ContextState> state_;
  std::unique_ptr<Memory> memory_;
};
#endif

}  // namespace oclvision
