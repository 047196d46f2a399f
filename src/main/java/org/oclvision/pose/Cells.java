package org.oclvision.pose;

import org.oclvision.internal.Call;
import org.oclvision.internal.bindings.PoseMapKernels;
import org.oclvision.internal.bindings.Region;

/** A network's outputs for one image, scale after scale in device memory that a call borrowed. */
record Cells(BodyLayout layout, Framing framing, Region memory) {
  /** With undefined contents. */
  static Cells borrow(Call call, BodyLayout layout, Framing framing) {
    int count = framing.firstCell(framing.inputs().size(), layout);
    return new Cells(layout, framing, call.temporary(count, 1, Float.BYTES));
  }

  /** Where some channels of one scale belong. */
  Region channels(Call call, int scale, int first, int count) {
    int cells = framing.inputs().get(scale).cells();
    int start = framing.firstCell(scale, layout) + first * cells;
    return PoseMapKernels.slice(call.job(), memory, start, count * cells);
  }
}
