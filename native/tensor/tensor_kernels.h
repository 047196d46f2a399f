#pragma once

#include <cstddef>

#include "runtime/job.h"
#include "runtime/program.h"

namespace oclvision {

// The kernels of one kind of tensor: kernels/tensor/planar_tensor.cl, or image_tensor.cl for one
// storage and precision. A shape is batch, channels, height and width. A normalization is the words
// of the struct in kernels/tensor/arithmetic.h.
class TensorKernels : public Owned {
 public:
  static TensorKernels* create(const Program& program, bool planar, int groupSize, int span,
                               int stack);

  // Between an image tensor and floats, which are NCHW with a row for each item, or dense NHWC.
  void pack(Job& job, const Region& floats, bool planar, Memory& tensor, const int* shape);
  void unpack(Job& job, Memory& tensor, const int* shape, const Region& floats, bool planar);

  void imageToTexels(Job& job, const Region& image, const int* normalization, Memory& tensor,
                     const int* shape, int item);
  void imageToPlanes(Job& job, const Region& image, const int* normalization, const Region& item);

  void operateOnTexels(Job& job, int operation, float a, float b, Memory& first, Memory& second,
                       Memory& result, const int* shape);
  void operateOnPlanes(Job& job, int operation, float a, float b, const Region& first,
                       const Region& second, const Region& result);

#ifndef OCLVISION_BINDINGS
 private:
  TensorKernels(const Program& program, bool planar, int groupSize, int span, int stack);

  Grid gridOf(size_t workItems) const;
  size_t spansOf(size_t width) const;
  size_t stacked(size_t rows) const;

  cl::Kernel pack_;
  cl::Kernel unpack_;
  cl::Kernel fromImage_;
  cl::Kernel elementwise_;
  size_t groupSize_;
  size_t span_;
  size_t stack_;
#endif
};

}  // namespace oclvision
