#include "pose/pose_kernels.h"

#include <array>
#include <cstring>
#include <memory>

namespace oclvision {
namespace {

struct Maps {
  cl_int width;
  cl_int height;
  std::array<std::array<cl_int, 4>, 8> scales;
};

using Rules = std::array<cl_int, 8>;

template <typename Struct>
Struct parse(const int* words) {
  Struct parsed{};
  std::memcpy(&parsed, words, sizeof parsed);
  return parsed;
}

}  // namespace

PoseInputKernel* PoseInputKernel::create(const Program& program, int pixelsPerItem, int groupSize) {
  std::unique_ptr<PoseInputKernel> kernel(new PoseInputKernel());
  kernel->prepare_ = program.kernel("prepare_input");
  kernel->pixelsPerItem_ = pixelsPerItem;
  kernel->groupSize_ = groupSize;
  return kernel.release();
}

void PoseInputKernel::prepare(Job& job, const Region& photo, const Region& planes, int64_t step) {
  const Grid grid =
      Grid::covering(ceilDiv(planes.width, pixelsPerItem_), planes.height / 3, groupSize_, 1);
  job.launch("input", prepare_, grid, reads(photo), writes(planes), static_cast<cl_ulong>(step));
}

PoseMapKernels* PoseMapKernels::create(const Program& program, const int* shape) {
  std::unique_ptr<PoseMapKernels> kernels(new PoseMapKernels());
  kernels->clear_ = program.kernel("clear_counts");
  kernels->findPeaks_ = program.kernel("find_peaks");
  kernels->scoreLimbs_ = program.kernel("score_limbs");
  kernels->enlarge_ = program.kernel("enlarge_maps");
  kernels->shape_ = parse<Shape>(shape);
  return kernels.release();
}

const Region* PoseMapKernels::slice(Job& job, const Region& cells, int first, int count) {
  constexpr int kBytes = sizeof(cl_float);
  return job.region(cells.memory, cells.offset + first * kBytes, count * kBytes, count, 1, kBytes);
}

void PoseMapKernels::search(Job& job, const Region& cells, const int* maps, const int* rules,
                            const Region& findings) {
  const auto sizes = parse<Maps>(maps);
  const auto launch = [&](const char* stage, cl::Kernel& kernel, const Grid& grid) {
    job.launch(stage, kernel, grid, reads(*cells.memory), sizes, parse<Rules>(rules),
               writes(findings));
  };
  const size_t tileItems = shape_.tileItems;
  const size_t pairItems = shape_.pairItems;
  job.launch("peaks", clear_, Grid::ofGroups(1, 1), writes(findings));
  launch("peaks", findPeaks_,
         {cl::NDRange(ceilDiv(sizes.width, shape_.tile) * tileItems,
                      ceilDiv(sizes.height, shape_.tile) * tileItems, shape_.parts),
          cl::NDRange(tileItems, tileItems, 1)});
  launch("limbs", scoreLimbs_,
         Grid::covering(shape_.groupsPerLimb * pairItems, shape_.limbKinds, pairItems, 1));
}

void PoseMapKernels::enlarge(Job& job, const Region& cells, const int* maps,
                             const Region& enlarged) {
  const auto sizes = parse<Maps>(maps);
  job.launch("heatmaps", enlarge_,
             Grid::covering(shape_.rowItems, sizes.height, shape_.rowItems, 1),
             reads(*cells.memory), sizes, writes(enlarged));
}

}  // namespace oclvision
