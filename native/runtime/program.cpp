#include "runtime/program.h"

#include <algorithm>
#include <utility>

namespace oclvision {
namespace {

template <cl_kernel_arg_info Property>
auto argumentInfo(const cl::Kernel& kernel, cl_uint index) {
  cl_int status = CL_SUCCESS;
  auto value = kernel.getArgInfo<Property>(index, &status);
  check(status, "clGetKernelArgInfo");
  return value;
}

}  // namespace

Program::Program(cl::Program program, const cl::Device& device, const std::string& options)
    : program_(std::move(program)), device_(device) {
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

size_t Program::binaryIndex() const {
  const std::vector<cl::Device> devices = program_.getInfo<CL_PROGRAM_DEVICES>();
  return std::find(devices.begin(), devices.end(), device_) - devices.begin();
}

size_t Program::binarySize() const {
  std::vector<size_t> sizes;
  check(program_.getInfo(CL_PROGRAM_BINARY_SIZES, &sizes), "clGetProgramInfo");
  return sizes.at(binaryIndex());
}

void Program::copyBinary(signed char* destination) const {
  cl::Program::Binaries binaries;
  check(program_.getInfo(CL_PROGRAM_BINARIES, &binaries), "clGetProgramInfo");
  const std::vector<unsigned char>& binary = binaries.at(binaryIndex());
  std::copy_n(binary.begin(), std::min(binary.size(), binarySize()), destination);
}

std::string Program::kernelNames() const {
  std::string names;
  check(program_.getInfo(CL_PROGRAM_KERNEL_NAMES, &names), "clGetProgramInfo");
  return names;
}

std::string Program::parameters(const std::string& kernelName) const {
  const cl::Kernel described = kernel(kernelName.c_str());
  const cl_uint count = described.getInfo<CL_KERNEL_NUM_ARGS>();
  std::string lines;
  for (cl_uint i = 0; i < count; ++i) {
    lines += std::to_string(argumentInfo<CL_KERNEL_ARG_ADDRESS_QUALIFIER>(described, i)) + "\t" +
             std::to_string(argumentInfo<CL_KERNEL_ARG_ACCESS_QUALIFIER>(described, i)) + "\t" +
             std::to_string(argumentInfo<CL_KERNEL_ARG_TYPE_QUALIFIER>(described, i)) + "\t" +
             argumentInfo<CL_KERNEL_ARG_TYPE_NAME>(described, i) + "\t" +
             argumentInfo<CL_KERNEL_ARG_NAME>(described, i) + "\n";
  }
  return lines;
}

int Program::requiredGroupWidth(const std::string& kernelName) const {
  return static_cast<int>(
      kernel(kernelName.c_str()).getWorkGroupInfo<CL_KERNEL_COMPILE_WORK_GROUP_SIZE>(device_)[0]);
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
