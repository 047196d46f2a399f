package org.oclvision.testing;

import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import org.oclvision.Accelerator;
import org.oclvision.AcceleratorOptions;
import org.oclvision.Schedule;
import org.testng.annotations.DataProvider;

/** Accelerators that all tests share and none closes. */
public final class TestDevices {
  private static final Map<Schedule, Accelerator> FORCED = new EnumMap<>(Schedule.class);
  private static Accelerator best;

  private TestDevices() {}

  public static synchronized Accelerator best() {
    if (best == null) {
      best = Accelerator.open();
    }
    return best;
  }

  public static synchronized Accelerator with(Schedule schedule) {
    if (schedule == best().schedule()) {
      return best();
    }
    return FORCED.computeIfAbsent(
        schedule,
        forced -> Accelerator.open(AcceleratorOptions.builder().schedule(forced).build()));
  }

  /** The device's own schedule, and the portable GPU one. */
  @DataProvider
  public static Object[] schedules() {
    return EnumSet.of(best().schedule(), Schedule.GPU).toArray();
  }
}
