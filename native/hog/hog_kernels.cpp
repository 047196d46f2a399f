#include "hog/hog_kernels.h"

#include <utility>

namespace oclvision {

HogPlan::HogPlan(const Context& context, const int* table, int length, int64_t blockBytes)
    : table_(context.state(), length * sizeof(int), table), blockBytes_(blockBytes) {}

HogPlan* HogPlan::create(const Context& context, const int* table, int length, int64_t blockBytes) {
  return new HogPlan(context, table, length, blockBytes);
}

void HogPlan::addPass(int firstLayer, int layers, int makingGroups, int usingGroups) {
  passes_.push_back({firstLayer, layers, makingGroups, usingGroups});
}

HogScorer::HogScorer(const Context& context, cl::Kernel kernel, int group, const float* weights,
                     int length, float bias)
    : kernel_(std::move(kernel)),
      group_(group),
      weights_(context.state(), length * sizeof(float), weights),
      bias_(bias) {}

HogScorer* HogScorer::create(const Context& context, const Program& program, const float* weights,
                             int length, float bias) {
  return new HogScorer(context, program.kernel("score_windows"), 1, weights, length, bias);
}

void HogScorer::score(Job& job, HogPlan& plan, int pass, Memory& blocks, float threshold,
                      const Region& hits) {
  const HogPlan::Pass& part = plan.passes_.at(pass);
  job.launch("score", kernel_, Grid::ofGroups(part.usingGroups, group_), reads(plan.table_),
             part.firstLayer, part.layers, reads(blocks), reads(weights_), bias_, threshold,
             writes(hits));
}

void HogScorer::score(Job& job, HogPlan& plan, int pass, const Region& blocks, float threshold,
                      const Region& hits) {
  score(job, plan, pass, *blocks.memory, threshold, hits);
}

HogKernels::HogKernels(const Context& context, const Program& program, int packPixels,
                       int packGroup, int tileGroup, int scoreGroup)
    : pack_(program.kernel("pack_pixels")),
      makeBlocks_(program.kernel("make_blocks")),
      score_(program.kernel("score_windows")),
      gather_(program.kernel("gather_descriptors")),
      packPixels_(packPixels),
      packGroup_(packGroup),
      tileGroup_(tileGroup),
      scoreGroup_(scoreGroup),
      packed_(context),
      blocks_(context) {}

HogKernels* HogKernels::create(const Context& context, const Program& program, int packPixels,
                               int packGroup, int tileGroup, int scoreGroup) {
  return new HogKernels(context, program, packPixels, packGroup, tileGroup, scoreGroup);
}

void HogKernels::setModel(const Context& context, const float* weights, int length, float bias) {
  scorer_ = std::make_unique<HogScorer>(context, score_, scoreGroup_, weights, length, bias);
}

void HogKernels::pack(Job& job, const Region& image, const int* order, Memory& packed,
                      const Region& output) {
  const size_t items = ceilDiv(image.width, packPixels_);
  job.launch("pack", pack_, Grid::covering(items, image.height, packGroup_, 1), reads(image),
             cl_int4{{order[0], order[1], order[2], image.pixelBytes}}, writes(packed),
             writes(output));
}

void HogKernels::pack(Job& job, const Region& image, const int* order, const Region& packed,
                      const Region& blocks) {
  pack(job, image, order, *packed.memory, blocks);
}

void HogKernels::makeBlocks(Job& job, HogPlan& plan, int pass, Memory& packed, int imageWidth,
                            Memory& blocks) {
  const HogPlan::Pass& part = plan.passes_.at(pass);
  job.launch("blocks", makeBlocks_, Grid::ofGroups(part.makingGroups, tileGroup_),
             reads(plan.table_), part.firstLayer, part.layers, reads(packed), imageWidth,
             writes(blocks));
}

void HogKernels::makeBlocks(Job& job, HogPlan& plan, int pass, const Region& packed, int imageWidth,
                            const Region& blocks) {
  makeBlocks(job, plan, pass, *packed.memory, imageWidth, *blocks.memory);
}

template <typename UseBlocks>
void HogKernels::run(Job& job, HogPlan& plan, const Region& image, const int* order,
                     const Region& output, const UseBlocks& useBlocks) {
  const std::lock_guard lock(enqueuing_);
  // In an image one pixel wide or high, resampling reads past the edge with a weight of zero.
  const size_t words = static_cast<size_t>(image.width) * (image.height + 1) + 1;
  try {
    Memory& packed = packed_.atLeast(words * sizeof(cl_uint));
    Memory& blocks = blocks_.atLeast(plan.blockBytes_);
    pack(job, image, order, packed, output);
    for (int pass = 0; pass < static_cast<int>(plan.passes_.size()); ++pass) {
      makeBlocks(job, plan, pass, packed, image.width, blocks);
      useBlocks(pass, blocks);
    }
  } catch (const Error&) {
    // Where a driver allocates on first use, a buffer that did not fit would fail small frames too.
    packed_.release();
    blocks_.release();
    throw;
  }
}

void HogKernels::detect(Job& job, HogPlan& plan, const Region& image, const int* order,
                        float threshold, const Region& hits) {
  run(job, plan, image, order, hits,
      [&](int pass, Memory& blocks) { scorer_->score(job, plan, pass, blocks, threshold, hits); });
}

void HogKernels::describe(Job& job, HogPlan& plan, const Region& image, const int* order,
                          const Region& descriptors) {
  run(job, plan, image, order, descriptors, [&](int pass, Memory& blocks) {
    const HogPlan::Pass& part = plan.passes_.at(pass);
    job.launch("descriptors", gather_, Grid::ofGroups(part.usingGroups, tileGroup_),
               reads(plan.table_), part.firstLayer, part.layers, reads(blocks),
               writes(descriptors));
  });
}

}  // namespace oclvision
