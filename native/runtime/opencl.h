// The one place that includes OpenCL, and the way every failure leaves the C++ layer.
#pragma once

// macOS and FPGA runtimes stop at OpenCL 1.2.
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <CL/cl2.hpp>
#include <cstdint>
#include <stdexcept>
#include <string>

namespace oclvision {

// Only the message crosses JNI, so it holds status, function and detail on a line each.
class Error : public std::runtime_error {
 public:
  Error(cl_int status, const std::string& function, const std::string& detail = "")
      : std::runtime_error("OpenCL " + std::to_string(status) + "\n" + function + "\n" + detail) {}
};

inline void check(cl_int status, const char* function) {
  if (status != CL_SUCCESS) {
    throw Error(status, function);
  }
}

// Handles cross JNI as numbers. The wrapper holds a reference of its own; zero gives an empty one.
template <typename Wrapper>
Wrapper retained(int64_t handle) {
  return Wrapper(reinterpret_cast<typename Wrapper::cl_type>(handle), true);
}

template <typename Wrapper>
int64_t handleOf(const Wrapper& wrapper) {
  return reinterpret_cast<intptr_t>(wrapper());
}

}  // namespace oclvision
