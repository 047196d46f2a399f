#pragma once

#include "runtime/job.h"
#include "runtime/program.h"

namespace oclvision {

// The kernels of one warp program. `arguments` is what WarpArguments.java writes.
class WarpKernels : public Owned {
 public:
  static WarpKernels* create(const Program& program, const std::string& kernel, bool withTiles);

  void warp(Job& job, const Region& from, const Region& to, const int* arguments);
  void remap(Job& job, const Region& from, const Region& to, const Region& mapX, const Region& mapY,
             const int* arguments);
  void warpInTiles(Job& job, const Region& from, const Region& to, const int* arguments,
                   int boxBytes);
  void resizeByArea(Job& job, const Region& from, const Region& to, const int* arguments);

#ifndef OCLVISION_BINDINGS
 private:
  WarpKernels() = default;

  cl::Kernel kernel_;
  cl::Kernel inTiles_;
#endif
};

}  // namespace oclvision
