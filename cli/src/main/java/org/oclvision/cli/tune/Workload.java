package org.oclvision.cli.tune;

import java.util.List;
import java.util.function.Supplier;
import org.oclvision.Accelerator;
import org.oclvision.Schedule;
import org.oclvision.cli.support.Owner;

/** Typical work of one feature, and the settings that bear on its speed. */
interface Workload {
  /** What starts the names of its settings. */
  List<String> prefixes();

  List<Knob> knobs(Schedule schedule);

  /** How far a value may be from the one that the built-in settings give. */
  double tolerance();

  /**
   * Sets the work up.
   *
   * @param small for a device that is no GPU
   */
  Trial prepare(Accelerator accelerator, Owner owner, boolean small);

  /**
   * The work on one accelerator.
   *
   * @param timed may return before the device is done
   * @param result of the timed work, for every candidate
   * @param otherResults with other formats and awkward sizes, for a candidate that is about to win
   */
  record Trial(Runnable timed, Supplier<float[]> result, Supplier<float[]> otherResults) {}
}
