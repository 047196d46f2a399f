#include "runtime/memory.h"

#include <algorithm>
#include <utility>

namespace oclvision {
namespace {

constexpr size_t kCacheLine = 64;

// An FPGA board transfers by DMA only from an address that is aligned like this.
struct alignas(kCacheLine) CacheLine {
  char bytes[kCacheLine];
};

size_t padded(size_t bytes) { return ceilDiv(std::max<size_t>(bytes, 1), kCacheLine) * kCacheLine; }

// PoCL allocates an ordinary buffer when it is first used, and kills the process if that fails.
// Host memory, which is all that a CPU has, it allocates at once or refuses.
cl_mem_flags ownMemoryFlags(const ContextState& state) {
  return state.isCpu() ? CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR : CL_MEM_READ_WRITE;
}

cl::Buffer createBuffer(const ContextState& state, cl_mem_flags flags, size_t bytes, void* host) {
  cl_int status = CL_SUCCESS;
  cl::Buffer buffer(state.context, flags, bytes, host, &status);
  check(status, "clCreateBuffer");
  return buffer;
}

}  // namespace

Memory::Memory(std::shared_ptr<ContextState> state, size_t bytes, const void* contents)
    : state_(std::move(state)), size_(bytes), countedBytes_(static_cast<int64_t>(padded(bytes))) {
  if (contents == nullptr) {
    buffer_ = createBuffer(*state_, ownMemoryFlags(*state_), padded(bytes), nullptr);
  } else {
    std::vector<CacheLine> whole(padded(bytes) / kCacheLine);
    std::copy_n(static_cast<const char*>(contents), bytes, reinterpret_cast<char*>(whole.data()));
    buffer_ = createBuffer(*state_, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, padded(bytes),
                           whole.data());
  }
  state_->deviceBytes += countedBytes_;
  ++state_->allocations;
}

Memory::Memory(std::shared_ptr<ContextState> state, cl::Buffer buffer, size_t bytes)
    : state_(std::move(state)), buffer_(std::move(buffer)), size_(bytes) {}

Memory::~Memory() { state_->deviceBytes -= countedBytes_; }

Memory* Memory::create(const Context& context, size_t bytes) {
  return new Memory(context.state(), bytes);
}

Memory* Memory::wrap(const Context& context, int64_t address, size_t bytes, bool writable) {
  const cl_mem_flags access = writable ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY;
  // The padding stays inside the last page of the caller's memory.
  cl::Buffer buffer = createBuffer(*context.state(), access | CL_MEM_USE_HOST_PTR, padded(bytes),
                                   reinterpret_cast<void*>(address));
  return new Memory(context.state(), std::move(buffer), bytes);
}

Memory* Memory::createImage(const Context& context, int width, int height, bool half) {
  ContextState& state = *context.state();
  const cl::ImageFormat format(CL_RGBA, half ? CL_HALF_FLOAT : CL_FLOAT);
  cl_int status = CL_SUCCESS;
  cl::Image2D image(state.context, ownMemoryFlags(state), format, width, height, 0, nullptr,
                    &status);
  check(status, "clCreateImage");
  const size_t bytes = (half ? sizeof(cl_ushort4) : sizeof(cl_float4)) * width * height;
  auto* memory = new Memory(context.state(), cl::Buffer(), bytes);
  memory->image_ = std::move(image);
  memory->countedBytes_ = static_cast<int64_t>(bytes);
  state.deviceBytes += memory->countedBytes_;
  ++state.allocations;
  return memory;
}

Memory* Memory::adopt(const Context& context, int64_t buffer) {
  const auto adopted = retained<cl::Buffer>(buffer);
  auto* memory = new Memory(context.state(), adopted, adopted.getInfo<CL_MEM_SIZE>());
  memory->flags_ = adopted.getInfo<CL_MEM_FLAGS>();
  memory->shared_ = true;
  return memory;
}

int64_t Memory::share() {
  const std::lock_guard lock(state_->submitting);
  shared_ = true;
  for (Use& use : uses_) {
    state_->holdPeersUntil(*use.queue, use.end());
  }
  return handleOf(object());
}

const cl::Memory& Memory::object() const {
  if (image_() != nullptr) {
    return image_;
  }
  return buffer_;
}

const cl::Event& Memory::Use::end() {
  if (event() == nullptr) {
    event = markerIn(*queue);
  }
  return event;
}

void Memory::collectConflicts(const cl::CommandQueue& queue, bool writing,
                              std::vector<cl::Event>& conflicts) {
  for (Use& use : uses_) {
    if ((writing || use.wrote) && use.queue->get() != queue() && !*use.finished) {
      conflicts.push_back(use.end());
      // OpenCL lets one queue wait for another's event only once that queue is flushed.
      check(use.queue->flush(), "clFlush");
    }
  }
}

void Memory::record(const Use& use) {
  const auto superseded = [&](const Use& old) {
    return use.wrote || (!old.wrote && old.queue->get() == use.queue->get());
  };
  uses_.erase(std::remove_if(uses_.begin(), uses_.end(), superseded), uses_.end());
  uses_.push_back(use);
}

class PinnedMemory::Mapping {
 public:
  Mapping(std::shared_ptr<ContextState> state, size_t bytes)
      : state_(std::move(state)),
        bytes_(padded(bytes)),
        buffer_(createBuffer(*state_, CL_MEM_ALLOC_HOST_PTR, bytes_, nullptr)) {
    cl_int status = CL_SUCCESS;
    host_ = state_->queues.upload.enqueueMapBuffer(buffer_, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                                   bytes_, nullptr, nullptr, &status);
    check(status, "clEnqueueMapBuffer");
    state_->pinnedBytes += static_cast<int64_t>(bytes_);
    ++state_->allocations;
  }

  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;

  ~Mapping() {
    state_->queues.upload.enqueueUnmapMemObject(buffer_, host_);
    state_->queues.upload.finish();
    state_->pinnedBytes -= static_cast<int64_t>(bytes_);
  }

  void* host() const { return host_; }

 private:
  std::shared_ptr<ContextState> state_;
  size_t bytes_;
  cl::Buffer buffer_;
  void* host_ = nullptr;
};

PinnedMemory* PinnedMemory::create(const Context& context, size_t bytes) {
  return new PinnedMemory(std::make_shared<Mapping>(context.state(), bytes));
}

PinnedMemory* PinnedMemory::share() const { return new PinnedMemory(mapping_); }

int64_t PinnedMemory::hostAddress() const { return reinterpret_cast<intptr_t>(mapping_->host()); }

Memory& Scratch::atLeast(size_t bytes) {
  if (!memory_ || memory_->size() < bytes) {
    memory_.reset();
    memory_ = std::make_unique<Memory>(state_, bytes);
  }
  return *memory_;
}

}  // namespace oclvision
