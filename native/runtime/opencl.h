// The one place that includes OpenCL, and the way every failure leaves the C++ layer.
#pragma once

// macOS and FPGA runtimes stop at OpenCL 1.2.
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <CL/cl2.hpp>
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

}  // namespace oclvision
