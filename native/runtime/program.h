#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "runtime/context.h"

namespace oclvision {

// A built OpenCL program. A failed build throws with the compiler's log as its detail.
class Program : public Owned {
 public:
  static Program* fromSource(const Context& context, const std::string& source,
                             const std::string& options);
  // Drivers crash on damaged binaries, so the caller vouches for this one.
  static Program* fromBinary(const Context& context, const signed char* binary, size_t bytes,
                             const std::string& options);

  size_t binarySize() const;
  void copyBinary(signed char* destination) const;

  // Separated by semicolons.
  std::string kernelNames() const;

  // A line for each parameter: address qualifier, access qualifier, type qualifiers, type and name,
  // with tabs between them. Drivers need keep this only for a source built with
  // -cl-kernel-arg-info.
  std::string parameters(const std::string& kernelName) const;

  // The first number of the kernel's reqd_work_group_size.
  int requiredGroupWidth(const std::string& kernelName) const;

#ifndef OCLVISION_BINDINGS
  // The kernel keeps the program alive. Job::launch makes it safe to share between threads.
  cl::Kernel kernel(const char* name) const;

 private:
  Program(cl::Program program, const cl::Device& device, const std::string& options);

  // An adopted context may have more devices than ours, and a program has an entry for each.
  size_t binaryIndex() const;

  cl::Program program_;
  cl::Device device_;
#endif
};

}  // namespace oclvision
