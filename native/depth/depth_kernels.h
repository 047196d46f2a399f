#pragma once

#include <array>
#include <initializer_list>
#include <memory>
#include <mutex>

#include "runtime/job.h"
#include "runtime/program.h"

namespace oclvision {

// Registration into one output size, for one type of depth. `rig` is the Rig of
// kernels/depth/rig.h, and `columns` x `rows` is the size of its lattice. Thread-safe.
class DepthKernels : public Owned {
 public:
  // A work-item takes `rowsPerItem` rows: the whole of them, or one column.
  static DepthKernels* create(const Context& context, const Program& program, int width, int height,
                              bool wholeRows, int groupColumns, int groupRows, int rowsPerItem);

  // Of each of the two z-buffers.
  static int64_t cellBytes(int width, int height);

  // The result comes in two bands, unless `lower` is null.
  void align(Job& job, const float* rig, int columns, int rows, const Region& depth,
             const Region& upper, const Region* lower);

  void alignWithLabels(Job& job, const float* rig, int columns, int rows, const Region& depth,
                       const Region& registered, const Region& labels, int none,
                       const Region& registeredLabels);

  // `occluders` is scratch. `channels` holds the two int4 of the kernel, one after the other.
  void paint(Job& job, const float* rig, int columns, int rows, const Region& depth,
             const Region& occluders, const Region& color, const Region& painted,
             const int* channels);

  void lift(Job& job, const float* rig, const Region& registered, const Region& points);

#ifndef OCLVISION_BINDINGS
 private:
  using Rig = std::array<float, 55>;

  struct Tiling {
    bool wholeRows;
    int groupColumns;
    int groupRows;
    int rowsPerItem;
  };

  DepthKernels(const Context& context, const Program& program, int width, int height,
               const Tiling& tiling);

  static Rig rigOf(const float* values);
  Grid gridOver(int columns, int rows) const;

  // A frame's commands run from the one to the other, with frame_ locked.
  void project(Job& job, cl::Kernel& kernel, const Rig& rig, int columns, int rows,
               const Region& depth);
  void resolve(Job& job, const Rig& rig, std::initializer_list<const Region*> bands);

  cl::Kernel project_;
  cl::Kernel projectOccluders_;
  cl::Kernel trace_;
  cl::Kernel carryLabels_;
  cl::Kernel resolve_;
  cl::Kernel paint_;
  cl::Kernel lift_;
  Tiling tiling_;
  cl_int2 size_;
  cl_int cellStride_;

  std::mutex frame_;
  std::unique_ptr<Memory> cells_;
  std::unique_ptr<Memory> spare_;
  // False at first, and after a frame that failed halfway.
  bool cellsAreEmpty_ = false;
#endif
};

}  // namespace oclvision
