package org.oclvision.testing;

import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.oclvision.BadFileException;

/** Asserts on bad arguments and files. */
public final class Refusals {
  private Refusals() {}

  public static void refused(Runnable action, String... partsOfMessage) {
    assertThatIllegalArgumentException()
        .isThrownBy(action::run)
        .withMessageContainingAll(partsOfMessage);
  }

  public static void badFile(Runnable action, String... partsOfMessage) {
    assertThatExceptionOfType(BadFileException.class)
        .isThrownBy(action::run)
        .withMessageContainingAll(partsOfMessage);
  }
}
