#include "tensor/tensor_kernels.h"

#include <algorithm>
#include <array>
#include <cstdint>

namespace oclvision {
namespace {

// The structs here are those of kernels/tensor.

constexpr int kFloatBytes = sizeof(cl_float);
// Eight texels are a cache line, and 32 work-items then also read 64 bytes in a row of each pixel.
constexpr int kInterleavedRun = 8;

// Granlund and Montgomery's division by an invariant integer.
struct Divisor {
  explicit Divisor(size_t divisor) : value(divisor) {
    while ((uint64_t{1} << shift) < value) {
      ++shift;
    }
    multiplier = (((uint64_t{1} << shift) - value) << 32) / value + 1;
  }

  cl_uint value;
  cl_uint multiplier = 0;
  cl_uint shift = 0;
};

struct Shape {
  explicit Shape(const int* sizes)
      : batch(sizes[0]), channels(sizes[1]), height(sizes[2]), width(sizes[3]) {}

  size_t blocks() const { return ceilDiv(channels, 4); }
  size_t rows() const { return static_cast<size_t>(batch) * height; }
  size_t plane() const { return static_cast<size_t>(height) * width; }

  cl_int batch;
  cl_int channels;
  cl_int height;
  cl_int width;
};

struct Floats {
  Floats(const Region& region, bool planar, const Shape& shape, size_t spansInRow, size_t stack)
      : run(planar ? shape.height * spansInRow : kInterleavedRun * stack),
        blocks(shape.blocks()),
        height(shape.height),
        spans(spansInRow),
        offset(region.offset / kFloatBytes),
        itemStep(planar ? region.stride / kFloatBytes : shape.plane() * shape.channels),
        pixelStep(planar ? 1 : shape.channels),
        channelStep(planar ? shape.plane() : 1) {}

  size_t workItems(size_t rows) const {
    return ceilDiv(rows * spans.value, run.value) * run.value * blocks.value;
  }

  Divisor run;
  Divisor blocks;
  Divisor height;
  Divisor spans;
  cl_int offset;
  cl_int itemStep;
  cl_int pixelStep;
  cl_int channelStep;
};

auto normalizationOf(const int* words) {
  std::array<cl_int, 15> normalization{};
  std::copy_n(words, normalization.size(), normalization.begin());
  return normalization;
}

}  // namespace

TensorKernels::TensorKernels(const Program& program, bool planar, int groupSize, int span,
                             int stack)
    : fromImage_(program.kernel("from_image")),
      elementwise_(program.kernel("elementwise")),
      groupSize_(groupSize),
      span_(span),
      stack_(stack) {
  if (!planar) {
    pack_ = program.kernel("pack");
    unpack_ = program.kernel("unpack");
  }
}

TensorKernels* TensorKernels::create(const Program& program, bool planar, int groupSize, int span,
                                     int stack) {
  return new TensorKernels(program, planar, groupSize, span, stack);
}

Grid TensorKernels::gridOf(size_t workItems) const {
  return Grid::ofGroups(ceilDiv(workItems, groupSize_), groupSize_);
}

size_t TensorKernels::spansOf(size_t width) const { return ceilDiv(width, span_); }

size_t TensorKernels::stacked(size_t rows) const { return ceilDiv(rows, stack_) * stack_; }

void TensorKernels::pack(Job& job, const Region& floats, bool planar, Memory& tensor,
                         const int* shape) {
  const Shape sizes(shape);
  const Floats order(floats, planar, sizes, spansOf(sizes.width), stack_);
  job.launch("pack", pack_, gridOf(order.workItems(stacked(sizes.rows()))), reads(*floats.memory),
             order, writes(tensor), sizes);
}

void TensorKernels::unpack(Job& job, Memory& tensor, const int* shape, const Region& floats,
                           bool planar) {
  const Shape sizes(shape);
  const Floats order(floats, planar, sizes, spansOf(sizes.width), stack_);
  job.launch("unpack", unpack_, gridOf(order.workItems(stacked(sizes.rows()))), reads(tensor),
             sizes, writes(*floats.memory), order);
}

void TensorKernels::imageToTexels(Job& job, const Region& image, const int* normalization,
                                  Memory& tensor, const int* shape, int item) {
  const size_t spans = spansOf(image.width);
  job.launch("normalize", fromImage_, gridOf(spans * stacked(image.height)), reads(image),
             normalizationOf(normalization), Divisor(spans), writes(tensor), Shape(shape), item);
}

void TensorKernels::imageToPlanes(Job& job, const Region& image, const int* normalization,
                                  const Region& item) {
  const size_t spans = spansOf(image.width);
  job.launch("normalize", fromImage_, gridOf(spans * stacked(image.height)), reads(image),
             normalizationOf(normalization), Divisor(spans), writes(item));
}

void TensorKernels::operateOnTexels(Job& job, int operation, float a, float b, Memory& first,
                                    Memory& second, Memory& result, const int* shape) {
  const Shape sizes(shape);
  const size_t spans = spansOf(sizes.blocks() * sizes.width);
  job.launch("element-wise", elementwise_, gridOf(spans * stacked(sizes.rows())), operation,
             cl_float2{{a, b}}, reads(first), reads(second), writes(result), sizes, Divisor(spans));
}

void TensorKernels::operateOnPlanes(Job& job, int operation, float a, float b, const Region& first,
                                    const Region& second, const Region& result) {
  const size_t spans = spansOf(ceilDiv(result.width, 4));
  job.launch("element-wise", elementwise_, gridOf(spans * result.height), operation,
             cl_float2{{a, b}}, reads(first), reads(second), writes(result), Divisor(spans));
}

}  // namespace oclvision
