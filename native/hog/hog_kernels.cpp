#include "hog/hog_kernels.h"

namespace oclvision {

HogPlan::HogPlan(const Context& context, const int* table, int length, int64_t blockBytes)
    : table_(context.state(), length * sizeof(int), table), blockBytes_(blockBytes) {}

HogPlan* HogPlan::create(const Context& context, const int* table, int length, int64_t blockBytes) {
  return new HogPlan(context, table, length, blockBytes);
}

void HogPlan::addPass(int firstLayer, int layers, int makingGroups, int usingGroups) {
  passes_.push_back({firstLayer, layers, makingGroups, usingGroups});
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
  weights_ = std::make_unique<Memory>(context.state(), length * sizeof(float), weights);
  bias_ = bias;
}

template <typename UseBlocks>
void HogKernels::run(Job& job, HogPlan& plan, const Region& image, const int* order,
                     const Region& output, const UseBlocks& useBlocks) {
  const std::lock_guard lock(enqueuing_);
  // In an image one pixel wide or high, resampling reads past the edge with a weight of zero.
  const size_t words = static_cast<size_t>(image.width) * (image.height + 1) + 1;
  Memory& packed = packed_.atLeast(words * sizeof(cl_uint));
  Memory& blocks = blocks_.atLeast(plan.blockBytes_);
  const int items = (image.width + packPixels_ - 1) / packPixels_;
  job.launch("pack", pack_, Grid::covering(items, image.height, packGroup_, 1), reads(image),
             cl_int4{{order[0], order[1], order[2], image.pixelBytes}}, writes(packed),
             writes(output));
  for (const HogPlan::Pass& pass : plan.passes_) {
    job.launch("blocks", makeBlocks_, Grid::ofGroups(pass.makingGroups, tileGroup_),
               reads(plan.table_), pass.firstLayer, pass.layers, reads(packed), image.width,
               writes(blocks));
    useBlocks(pass, blocks);
  }
}

void HogKernels::detect(Job& job, HogPlan& plan, const Region& image, const int* order,
                        float threshold, const Region& hits) {
  run(job, plan, image, order, hits, [&](const HogPlan::Pass& pass, Memory& blocks) {
    job.launch("score", score_, Grid::ofGroups(pass.usingGroups, scoreGroup_), reads(plan.table_),
               pass.firstLayer, pass.layers, reads(blocks), reads(*weights_), bias_, threshold,
               writes(hits));
  });
}

void HogKernels::describe(Job& job, HogPlan& plan, const Region& image, const int* order,
                          const Region& descriptors) {
  run(job, plan, image, order, descriptors, [&](const HogPlan::Pass& pass, Memory& blocks) {
    job.launch("descriptors", gather_, Grid::ofGroups(pass.usingGroups, tileGroup_),
               reads(plan.table_), pass.firstLayer, pass.layers, reads(blocks),
               writes(descriptors));
  });
}

}  // namespace oclvision
