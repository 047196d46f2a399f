// The devices of all platforms, found once per process and addressed by index.
#pragma once

#include <cstdint>
#include <string>

#include "runtime/opencl.h"

namespace oclvision {

int deviceCount();

// Properties by their OpenCL names. One that the device does not know is empty or zero.
std::string platformText(int device, int property);
std::string deviceText(int device, int property);
int64_t deviceNumber(int device, int property);

#ifndef OCLVISION_BINDINGS
const cl::Device& deviceAt(int index);
#endif

}  // namespace oclvision
