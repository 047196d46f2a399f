#include "runtime/program.h"

#include <utility>

namespace oclvision {

Program::Program(cl::Program program, const cl::Device& device, const std::string& options)
    : program_(std::move(program)) {
  const cl_int status = clBuildProgram(program_(), 1, &device(), options.c_str(), nullptr, nullptr);
  if (status != CL_SUCCESS) {
    throw Error(status, "clBuildProgram", program_.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device));
  }
}

Program* Program::fromSource(const Context& context, const std::string& source,
                             const std::string& options) {
  const ContextState& state = *context.state();
  cl_int status = CL_SUCCESS;
  cl::Program program(state.context, source, false, &status);
  check(status, "clCreateProgramWithSource");
  return new Program(std::move(program), state.device, options);
}

Program* Program::fromBinary(const Context& context, const signed char* binary, size_t bytes,
                             const std::string& options) {
  const ContextState& state = *context.state();
  const cl::Program::Binaries binaries{{binary, binary + bytes}};
  cl_int status = CL_SUCCESS;
  cl::Program program(state.context, {state.device}, binaries, nullptr, &status);
  check(status, "clCreateProgramWithBinary");
  return new Program(std::move(program), state.device, options);
}

size_t Program::binarySize() const {
  size_t size = 0;
  check(clGetProgramInfo(program_(), CL_PROGRAM_BINARY_SIZES, sizeof size, &size, nullptr),
        "clGetProgramInfo");
  return size;
}

void Program::copyBinary(signed char* destination) const {
  check(
      clGetProgramInfo(program_(), CL_PROGRAM_BINARIES, sizeof destination, &destination, nullptr),
      "clGetProgramInfo");
}

std::string Program::kernelNames() const {
  std::string names;
  check(program_.getInfo(CL_PROGRAM_KERNEL_NAMES, &names), "clGetProgramInfo");
  return names;
}

cl::Kernel Program::kernel(const char* name) const {
  cl_int status = CL_SUCCESS;
  cl::Kernel kernel(program_, name, &status);
  if (status != CL_SUCCESS) {
    throw Error(status, "clCreateKernel", name);
  }
  return kernel;
}

}  // namespace oclvision
