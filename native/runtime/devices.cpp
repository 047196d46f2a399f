#include "runtime/devices.h"

#include <vector>

#include "runtime/signals.h"

namespace oclvision {
namespace {

std::vector<cl::Device> discover() {
  // Listing platforms loads the drivers; listing their devices is what installs handlers.
  cl_uint count = 0;
  if (clGetPlatformIDs(0, nullptr, &count) != CL_SUCCESS || count == 0) {
    return {};
  }
  shieldSignalHandlers();
  std::vector<cl::Platform> platforms;
  check(cl::Platform::get(&platforms), "clGetPlatformIDs");
  std::vector<cl::Device> all;
  for (const cl::Platform& platform : platforms) {
    std::vector<cl::Device> devices;
    // One broken driver must not hide the others.
    if (platform.getDevices(CL_DEVICE_TYPE_ALL, &devices) == CL_SUCCESS) {
      all.insert(all.end(), devices.begin(), devices.end());
    }
  }
  shieldSignalHandlers();
  return all;
}

// Threads that race the first query crash PoCL. The list is never freed, because the drivers may
// be gone by the time that static destructors run.
const std::vector<cl::Device>& devices() {
  static const auto* const found = new std::vector<cl::Device>(discover());
  return *found;
}

}  // namespace

int deviceCount() { return static_cast<int>(devices().size()); }

const cl::Device& deviceAt(int index) { return devices().at(index); }

std::string platformText(int device, int property) {
  std::string text;
  cl::Platform(deviceAt(device).getInfo<CL_DEVICE_PLATFORM>()).getInfo(property, &text);
  return text;
}

std::string deviceText(int device, int property) {
  std::string text;
  deviceAt(device).getInfo(property, &text);
  return text;
}

int64_t deviceNumber(int device, int property) {
  cl_device_id id = deviceAt(device)();
  size_t size = 0;
  clGetDeviceInfo(id, property, 0, nullptr, &size);
  if (size == sizeof(cl_uint)) {
    cl_uint narrow = 0;
    clGetDeviceInfo(id, property, sizeof narrow, &narrow, nullptr);
    return narrow;
  }
  cl_long wide = 0;
  clGetDeviceInfo(id, property, sizeof wide, &wide, nullptr);
  return wide;
}

}  // namespace oclvision
