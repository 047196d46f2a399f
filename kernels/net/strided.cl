// Element-wise arithmetic and copies, between views of any shape.
#include "net/activation.h"
#include "net/view.h"
// After view.h, which sets the lanes.
#include "net/formula.h"

DEFINE_ACTIVATE(activate_lanes, floats)

kernel void combine(Space space, global const float* first, View a, global const float* second,
                    View b, global float* results, View output, int formula,
                    Activation activation) {
  const Places at = locate(space, get_global_id(0), a, b, output);
  if (at.count > 0) {
    const floats firsts = gather(first, a.is_half, at.a);
    const floats values = formula == FORMULA_COPY
                              ? firsts
                              : any_formula(formula, firsts, gather(second, b.is_half, at.b));
    scatter(activate_lanes(activation, values, 0.0f), at.count, results, at.c);
  }
}
