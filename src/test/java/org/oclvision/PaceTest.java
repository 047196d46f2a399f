package org.oclvision;

import static org.assertj.core.api.Assertions.assertThat;

import org.testng.annotations.Test;

public class PaceTest {
  private static final long MILLI = 1_000_000;

  @Test
  public void aMuchSlowerDeviceIsPassedOverUntilItIsDueForTiming() {
    Pace fast = timed(MILLI);
    Pace slow = timed(100 * MILLI);
    for (int frame = 0; frame < 8; frame++) {
      assertThat(fast.isBetterThan(slow, 0)).isTrue();
      fast.start(0);
    }
    assertThat(slow.isBetterThan(fast, 2001 * MILLI)).isTrue();
  }

  @Test
  public void aSlightlySlowerDeviceTakesWhatWouldQueue() {
    Pace fast = timed(2 * MILLI);
    Pace slow = timed(3 * MILLI);
    assertThat(fast.isBetterThan(slow, 0)).isTrue();
    fast.start(0);
    assertThat(slow.isBetterThan(fast, 0)).isTrue();
  }

  @Test
  public void aNewDeviceIsTriedEvenWhenTheOtherIsIdle() {
    assertThat(new Pace().isBetterThan(timed(MILLI), 1000 * MILLI)).isTrue();
  }

  /** After a first frame that took five seconds to compile, and idle since time zero. */
  private static Pace timed(long frameTime) {
    Pace pace = new Pace();
    pace.finish(pace.start(-frameTime - 5000 * MILLI), -frameTime);
    pace.finish(pace.start(-frameTime), 0);
    return pace;
  }
}
