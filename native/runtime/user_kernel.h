#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "runtime/job.h"
#include "runtime/program.h"

namespace oclvision {

// A kernel whose parameters are known only at run time. Java has checked the arguments, and lets
// one thread at a time go from begin() to launch().
class UserKernel : public Owned {
 public:
  static UserKernel* create(const Program& program, const std::string& name);

  // What the kernel's body declares.
  int64_t localBytes(const Context& context) const;

  // Each of the add functions sets the next parameter.
  void begin();
  void addValue(const signed char* bytes, size_t size);
  void addLocal(size_t bytes);
  void addMemory(Memory& memory, bool writing);
  // A pointer to the first of some rows without gaps. Their offset has the device's alignment,
  // and is zero unless they may be cut out as a sub-buffer.
  void addPointer(const Region& rows, bool writing, bool mayCut);
  // Two parameters: the buffer and its Layout.
  void addRegion(const Region& region, bool writing);

  // A group size of zeros leaves it to the driver.
  void launch(Job& job, int dimensions, const int* items, const int* groupSize);

#ifndef OCLVISION_BINDINGS
 private:
  UserKernel(const Program& program, std::string name);

  template <typename... Value>
  void add(const Value&... value);

  std::string name_;
  cl::Kernel kernel_;
  cl_uint next_ = 0;
  std::vector<Access> accesses_;
  // Two sub-buffers over the same bytes would not be sure to see each other's writes.
  std::map<const Region*, cl::Buffer> parts_;
#endif
};

}  // namespace oclvision
