package org.oclvision.net.plan;

import static org.oclvision.internal.Integers.ceilDiv;

import org.oclvision.Schedule;
import org.oclvision.net.launch.Grid;
import org.oclvision.net.launch.Launches;
import org.oclvision.net.launch.Slot;

/** Every kernel but the convolutions has one group size, since PoCL compiles anew for each. */
final class Grids {
  private Grids() {}

  static int groupSize(Launches launches) {
    return Math.min(
        launches.tuning().value("net.GROUP_SIZE"), launches.device().maxWorkGroupSize());
  }

  static Grid ofItems(Launches launches, int items) {
    return Grid.covering(items, groupSize(launches));
  }

  /** As kernels/net/view.h shares out the work. */
  static Grid ofSpace(Launches launches, Space space) {
    int lanes = launches.tuning().schedule() == Schedule.CPU ? Slot.VECTOR : 1;
    return ofItems(launches, ceilDiv(space.count(), lanes));
  }

  /** As kernels/net/task.h shares out the work. */
  static Grid ofTasks(Launches launches, int places, Slot output) {
    boolean allChannels = launches.tuning().schedule() == Schedule.CPU;
    return ofItems(
        launches, allChannels ? places : places * (output.paddedChannels() / Slot.VECTOR));
  }
}
