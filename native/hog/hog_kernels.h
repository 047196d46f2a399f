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
  friend class HogScorer;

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

// The scoring kernel with a model's weights, which are in the order that it reads them.
class HogScorer : public Owned {
 public:
  // For kernels/hog/scoring.cl.
  static HogScorer* create(const Context& context, const Program& program, const float* weights,
                           int length, float bias);

  // Appends the hits among one pass's windows. `blocks` starts its buffer.
  void score(Job& job, HogPlan& plan, int pass, const Region& blocks, float threshold,
             const Region& hits);

#ifndef OCLVISION_BINDINGS
  HogScorer(const Context& context, cl::Kernel kernel, int group, const float* weights, int length,
            float bias);

  void score(Job& job, HogPlan& plan, int pass, Memory& blocks, float threshold,
             const Region& hits);

 private:
  cl::Kernel kernel_;
  int group_;
  Memory weights_;
  float bias_;
#endif
};

// The kernels of one geometry, for grey or for colour, with their working memory.
class HogKernels : public Owned {
 public:
  static HogKernels* create(const Context& context, const Program& program, int packPixels,
                            int packGroup, int tileGroup, int scoreGroup);

  // Before the first detection.
  void setModel(const Context& context, const float* weights, int length, float bias);

  // `order` has the positions of blue, green and red in a pixel.
  void detect(Job& job, HogPlan& plan, const Region& image, const int* order, float threshold,
              const Region& hits);
  void describe(Job& job, HogPlan& plan, const Region& image, const int* order,
                const Region& descriptors);

  // The steps before scoring, for blocks that go to another device. `packed` and `blocks` are the
  // caller's working memory, and start their buffers.
  void pack(Job& job, const Region& image, const int* order, const Region& packed,
            const Region& blocks);
  void makeBlocks(Job& job, HogPlan& plan, int pass, const Region& packed, int imageWidth,
                  const Region& blocks);

#ifndef OCLVISION_BINDINGS
 private:
  HogKernels(const Context& context, const Program& program, int packPixels, int packGroup,
             int tileGroup, int scoreGroup);

  void pack(Job& job, const Region& image, const int* order, Memory& packed, const Region& output);
  void makeBlocks(Job& job, HogPlan& plan, int pass, Memory& packed, int imageWidth,
                  Memory& blocks);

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
  std::unique_ptr<HogScorer> scorer_;
  // Kernels run in the order in which they were enqueued, so frames can share the scratch buffers
  // as long as their commands do not interleave.
  std::mutex enqueuing_;
  Scratch packed_;
  Scratch blocks_;
#endif
};

}  // namespace oclvision
