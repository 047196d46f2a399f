package org.oclvision.testing;

import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

/** Asserts on bad arguments. */
public final class Refusals {
  private Refusals() {}

  public static void refused(Runnable action, String... partsOfMessage) {
    assertThatIllegalArgumentException()
        .isThrownBy(action::run)
        .withMessageContainingAll(partsOfMessage);
  }
}
