#include "runtime/user_kernel.h"

#include <utility>

namespace oclvision {
namespace {

cl::NDRange rangeOf(int dimensions, const int* sizes) {
  if (sizes[0] == 0) {
    return cl::NullRange;
  }
  if (dimensions == 1) {
    return cl::NDRange(sizes[0]);
  }
  return dimensions == 2 ? cl::NDRange(sizes[0], sizes[1])
                         : cl::NDRange(sizes[0], sizes[1], sizes[2]);
}

}  // namespace

UserKernel::UserKernel(const Program& program, std::string name)
    : name_(std::move(name)), kernel_(program.kernel(name_.c_str())) {}

UserKernel* UserKernel::create(const Program& program, const std::string& name) {
  return new UserKernel(program, name);
}

int64_t UserKernel::localBytes(const Context& context) const {
  return static_cast<int64_t>(
      kernel_.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(context.state()->device));
}

template <typename... Value>
void UserKernel::add(const Value&... value) {
  if (const cl_int status = kernel_.setArg(next_++, value...); status != CL_SUCCESS) {
    throw Error(status, "clSetKernelArg", "parameter " + std::to_string(next_));
  }
}

void UserKernel::begin() {
  next_ = 0;
  accesses_.clear();
  parts_.clear();
}

void UserKernel::addValue(const signed char* bytes, size_t size) { add(size, bytes); }

void UserKernel::addLocal(size_t bytes) { add(cl::Local(bytes)); }

void UserKernel::addMemory(Memory& memory, bool writing) {
  accesses_.push_back({&memory, writing, nullptr});
  add(memory.object());
}

void UserKernel::addPointer(const Region& rows, bool writing, bool mayCut) {
  Memory& memory = *rows.memory;
  const cl_buffer_region part = {static_cast<size_t>(rows.offset), rows.rowBytes() * rows.height};
  if (!mayCut || part.size == memory.size()) {
    addMemory(memory, writing);
    return;
  }
  cl::Buffer& subBuffer = parts_[&rows];
  if (subBuffer() == nullptr) {
    cl::Buffer whole = memory.buffer();
    cl_int status = CL_SUCCESS;
    subBuffer = whole.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &part, &status);
    check(status, "clCreateSubBuffer");
  }
  accesses_.push_back({&memory, writing, nullptr});
  add(subBuffer);
}

void UserKernel::addRegion(const Region& region, bool writing) {
  addMemory(*region.memory, writing);
  add(region.layout());
}

void UserKernel::launch(Job& job, int dimensions, const int* items, const int* groupSize) {
  job.launchAsSet(name_.c_str(), kernel_,
                  {rangeOf(dimensions, items), rangeOf(dimensions, groupSize)}, accesses_);
  // A sub-buffer would keep its parent's memory until the next launch.
  begin();
}

}  // namespace oclvision
