#include "warp/warp_kernels.h"

#include <array>
#include <cstring>

namespace oclvision {
namespace {

struct Arguments {
  int columns;
  int rows;
  int groupColumns;
  int groupRows;
  std::array<cl_int, 5> border;
  std::array<cl_int, 6> box;
  std::array<cl_int, 36> mapping;

  Grid grid() const { return Grid::covering(columns, rows, groupColumns, groupRows); }
};

Arguments parse(const int* words) {
  Arguments arguments{};
  std::memcpy(&arguments, words, sizeof arguments);
  return arguments;
}

}  // namespace

WarpKernels* WarpKernels::create(const Program& program, const std::string& kernel,
                                 bool withTiles) {
  std::unique_ptr<WarpKernels> kernels(new WarpKernels());
  kernels->kernel_ = program.kernel(kernel.c_str());
  if (withTiles) {
    kernels->inTiles_ = program.kernel("warp_in_tiles");
  }
  return kernels.release();
}

void WarpKernels::warp(Job& job, const Region& from, const Region& to, const int* arguments) {
  const Arguments given = parse(arguments);
  job.launch("warp", kernel_, given.grid(), reads(from), writes(to), given.border, given.mapping);
}

void WarpKernels::remap(Job& job, const Region& from, const Region& to, const Region& mapX,
                        const Region& mapY, const int* arguments) {
  const Arguments given = parse(arguments);
  job.launch("warp", kernel_, given.grid(), reads(from), writes(to), given.border, given.mapping,
             reads(mapX), reads(mapY));
}

void WarpKernels::warpInTiles(Job& job, const Region& from, const Region& to, const int* arguments,
                              int boxBytes) {
  const Arguments given = parse(arguments);
  job.launch("warp", inTiles_, given.grid(), reads(from), writes(to), given.border, given.mapping,
             given.box, cl::Local(boxBytes));
}

void WarpKernels::resizeByArea(Job& job, const Region& from, const Region& to,
                               const int* arguments) {
  job.launch("warp", kernel_, parse(arguments).grid(), reads(from), writes(to));
}

}  // namespace oclvision
