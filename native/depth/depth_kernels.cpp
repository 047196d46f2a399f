#include "depth/depth_kernels.h"

#include <algorithm>
#include <utility>

namespace oclvision {
namespace {

constexpr cl_uint kEmpty = 0xffffffff;

// Rows of cells start on a GPU's 128-byte line, and a CPU's vector may reach past the last cell.
constexpr int kCellsPerLine = 32;
constexpr int kWidestVector = 16;

int cellStrideOf(int width) {
  return (width + kWidestVector + kCellsPerLine) / kCellsPerLine * kCellsPerLine;
}

cl_int4 int4At(const int* values) { return {{values[0], values[1], values[2], values[3]}}; }

}  // namespace

DepthKernels::DepthKernels(const Context& context, const Program& program, int width, int height,
                           const Tiling& tiling)
    : project_(program.kernel("project")),
      projectOccluders_(program.kernel("project_occluders")),
      trace_(program.kernel("trace")),
      carryLabels_(program.kernel("carry_labels")),
      resolve_(program.kernel("resolve")),
      paint_(program.kernel("paint")),
      lift_(program.kernel("lift")),
      tiling_(tiling),
      size_{{width, height}},
      cellStride_(cellStrideOf(width)),
      cells_(Memory::create(context, cellBytes(width, height))),
      spare_(Memory::create(context, cellBytes(width, height))) {}

DepthKernels* DepthKernels::create(const Context& context, const Program& program, int width,
                                   int height, bool wholeRows, int groupColumns, int groupRows,
                                   int rowsPerItem) {
  return new DepthKernels(context, program, width, height,
                          {wholeRows, groupColumns, groupRows, rowsPerItem});
}

int64_t DepthKernels::cellBytes(int width, int height) {
  return int64_t{sizeof(cl_uint)} * cellStrideOf(width) * (height + 1);
}

DepthKernels::Rig DepthKernels::rigOf(const float* values) {
  Rig rig;
  std::copy_n(values, rig.size(), rig.begin());
  return rig;
}

Grid DepthKernels::gridOver(int columns, int rows) const {
  return Grid::covering(tiling_.wholeRows ? 1 : columns, ceilDiv(rows, tiling_.rowsPerItem),
                        tiling_.groupColumns, tiling_.groupRows);
}

void DepthKernels::project(Job& job, cl::Kernel& kernel, const Rig& rig, int columns, int rows,
                           const Region& depth) {
  if (!std::exchange(cellsAreEmpty_, false)) {
    job.fill("clear", *cells_, kEmpty, cells_->size());
    job.fill("clear", *spare_, kEmpty, spare_->size());
  }
  job.launch("project", kernel, gridOver(columns, rows), rig, cl_int2{{columns, rows}},
             reads(depth), writes(*cells_), size_, cellStride_);
}

void DepthKernels::resolve(Job& job, const Rig& rig, std::initializer_list<const Region*> bands) {
  int firstRow = 0;
  for (const Region* band : bands) {
    if (band != nullptr) {
      job.launch("resolve", resolve_, gridOver(band->width + 1, band->height + 1), rig,
                 reads(*cells_), writes(*spare_), cellStride_, firstRow, size_.s[1], writes(*band));
      firstRow += band->height;
    }
  }
  std::swap(cells_, spare_);
  cellsAreEmpty_ = true;
}

void DepthKernels::align(Job& job, const float* rig, int columns, int rows, const Region& depth,
                         const Region& upper, const Region* lower) {
  const Rig cameras = rigOf(rig);
  const std::lock_guard lock(frame_);
  project(job, project_, cameras, columns, rows, depth);
  resolve(job, cameras, {&upper, lower});
}

void DepthKernels::alignWithLabels(Job& job, const float* rig, int columns, int rows,
                                   const Region& depth, const Region& registered,
                                   const Region& labels, int none, const Region& registeredLabels) {
  const Rig cameras = rigOf(rig);
  const std::lock_guard lock(frame_);
  project(job, project_, cameras, columns, rows, depth);
  // The spare z-buffer is free until resolve empties it.
  Memory& sources = *spare_;
  job.fill("labels", sources, kEmpty, sources.size());
  job.launch("labels", trace_, gridOver(columns, rows), cameras, cl_int2{{columns, rows}},
             reads(depth), reads(*cells_), size_, cellStride_, writes(sources));
  job.launch("labels", carryLabels_, gridOver(registered.width, registered.height), cameras,
             reads(*cells_), reads(sources), cellStride_, reads(labels), labels.pixelBytes, none,
             writes(registeredLabels));
  resolve(job, cameras, {&registered});
}

void DepthKernels::paint(Job& job, const float* rig, int columns, int rows, const Region& depth,
                         const Region& occluders, const Region& color, const Region& painted,
                         const int* channels) {
  const Rig cameras = rigOf(rig);
  const std::lock_guard lock(frame_);
  project(job, projectOccluders_, cameras, columns, rows, depth);
  resolve(job, cameras, {&occluders});
  job.launch("color", paint_, gridOver(painted.width, painted.height), cameras, reads(depth),
             reads(occluders), reads(color), int4At(channels), writes(painted),
             int4At(channels + 4));
}

void DepthKernels::lift(Job& job, const float* rig, const Region& registered,
                        const Region& points) {
  job.launch("points", lift_, gridOver(points.width, points.height), rigOf(rig), reads(registered),
             writes(points));
}

}  // namespace oclvision
