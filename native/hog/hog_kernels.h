#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include "runtime/job.h"
#include "runtime/program.h"

namespace oclvision {

// What Java has worked out for one image size: the table of kernels/hog/plan.h, and the passes
// that take its layers a few at a time so that their blocks fit in memory.
class HogPlan : public Owned {
 public:
  static HogPlan* create(const Context& context, const int* table, int length, int64_t blockBytes);

  void addPass(int firstLayer, int layers, int makingGroups, int usingGroups);

#ifndef OCLVISION_BINDINGS
 private:
  friend class HogKernels;

  struct Pass {
    int firstLayer;
    int layers;
    int makingGroups;
    int usingGroups;
  };

  HogPlan(const Context& context, const int* table, int length, int64_t blockBytes);

  Memory table_;
  size_t blockBytes_;
  std::vector<Pass> passes_;
#endif
};

// The kernels of one geometry, for grey or for colour, with their working memory.
class HogKernels : public Owned {
 public:
  static HogKernels* create(const Context& context, const Program& program, int packPixels,
                            int packGroup, int tileGroup, int scoreGroup);

  // Before the first detection. The weights are in the order of kernels/hog/windows.h.
  void setModel(const Context& context, const float* weights, int length, float bias);

  // `order` has the positions of blue, green and red in a pixel.
  void detect(Job& job, HogPlan& plan, const Region& image, const int* order, float threshold,
              const Region& hits);
  void describe(Job& job, HogPlan& plan, const Region& image, const int* order,
                const Region& descriptors);

#ifndef OCLVISION_BINDINGS
 private:
  HogKernels(const Context& context, const Program& program, int packPixels, int packGroup,
             int tileGroup, int scoreGroup);

  template <typename UseBlocks>
  void run(Job& job, HogPlan& plan, const Region& image, const int* order, const Region& output,
           const UseBlocks& useBlocks);

  cl::Kernel pack_;
  cl::Kernel makeBlocks_;
  cl::Kernel score_;
  cl::Kernel gather_;
  int packPixels_;
  int packGroup_;
  int tileGroup_;
  int scoreGroup_;
  std::unique_ptr<Memory> weights_;
  float bias_ = 0;
  // Kernels run in the order in which they were enqueued, so frames can share the scratch buffers
  // as long as their commands do not interleave.
  std::mutex enqueuing_;
  Scratch packed_;
  Scratch blocks_;
#endif
};

}  // namespace oclvision
