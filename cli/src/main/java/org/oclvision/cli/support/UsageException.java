package org.oclvision.cli.support;

import java.util.function.Supplier;

/** The options are wrong, whatever the inputs hold. */
public final class UsageException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public UsageException(String message) {
    super(message);
  }

  /** Hands options to the library, whose refusal of them is then wrong usage. */
  public static <T> T checking(Supplier<T> fromOptions) {
    try {
      return fromOptions.get();
    } catch (IllegalArgumentException e) {
      throw new UsageException(String.valueOf(e.getMessage()));
    }
  }
}
