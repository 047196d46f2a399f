// The product of two computed matrices. Constant weights go through a convolution instead.
#include "net/view.h"

// The Space is the result's. The views give where the row and the column start.
kernel void multiply_matrices(Space space, global const float* first, View a,
                              global const float* second, View b, global float* results,
                              View output, int length, int a_step, int b_step) {
  if (get_global_id(0) < space.count) {
    const int3 at = locate(space, get_global_id(0), a, b, output);
    float sum = 0.0f;
    for (int i = 0; i < length; i++) {
      sum += load_stored(first, a.is_half, at.x + i * a_step) *
             load_stored(second, b.is_half, at.y + i * b_step);
    }
    results[at.z] = sum;
  }
}
