// The product of two computed matrices. Constant weights go through a convolution instead.
#include "net/view.h"

// The Space is the result's. The views give where the row and the column start.
kernel void multiply_matrices(Space space, global const float* first, View a,
                              global const float* second, View b, global float* results,
                              View output, int length, int a_step, int b_step) {
  const Places at = locate(space, get_global_id(0), a, b, output);
  if (at.count > 0) {
    floats sums = 0.0f;
    for (int i = 0; i < length; i++) {
      sums += gather(first, a.is_half, at.a + i * a_step) *
              gather(second, b.is_half, at.b + i * b_step);
    }
    scatter(sums, at.count, results, at.c);
  }
}
