// Element-wise arithmetic and copies, between views of any shape.
#define LANES 1
#include "common/lanes.h"
#include "net/activation.h"
#include "net/formula.h"
#include "net/view.h"

kernel void combine(Space space, global const float* first, View a, global const float* second,
                    View b, global float* results, View output, int formula,
                    Activation activation) {
  if (get_global_id(0) < space.count) {
    const int3 at = locate(space, get_global_id(0), a, b, output);
    const float value = any_formula(formula, load_stored(first, a.is_half, at.x),
                                    load_stored(second, b.is_half, at.y));
    results[at.z] = activate(activation, value, 0.0f);
  }
}
