#pragma once

#include <cstdint>

#include "runtime/job.h"
#include "runtime/program.h"

namespace oclvision {

// The kernel of pose/input.cl.
class PoseInputKernel : public Owned {
 public:
  static PoseInputKernel* create(const Program& program, int pixelsPerItem, int groupSize);

  // `planes` holds three planes of floats, one below the other.
  void prepare(Job& job, const Region& photo, const Region& planes, int64_t step);

#ifndef OCLVISION_BINDINGS
 private:
  PoseInputKernel() = default;

  cl::Kernel prepare_;
  int pixelsPerItem_ = 0;
  int groupSize_ = 0;
#endif
};

// The kernels of pose/pose.cl. `cells` starts its buffer; `maps` and `rules` are the words of the
// structs that have those names there.
class PoseMapKernels : public Owned {
 public:
  // `shape` is what MapReader.java writes.
  static PoseMapKernels* create(const Program& program, const int* shape);

  // Some floats of a region that has one row of them.
  static const Region* slice(Job& job, const Region& cells, int first, int count);

  void search(Job& job, const Region& cells, const int* maps, const int* rules,
              const Region& findings);
  void enlarge(Job& job, const Region& cells, const int* maps, const Region& enlarged);

#ifndef OCLVISION_BINDINGS
 private:
  struct Shape {
    int parts;
    int limbKinds;
    int tile;
    int tileItems;
    int pairItems;
    int groupsPerLimb;
    int rowItems;
  };

  PoseMapKernels() = default;

  cl::Kernel clear_;
  cl::Kernel findPeaks_;
  cl::Kernel scoreLimbs_;
  cl::Kernel enlarge_;
  Shape shape_{};
#endif
};

}  // namespace oclvision
