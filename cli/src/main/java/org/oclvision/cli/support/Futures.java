package org.oclvision.cli.support;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** Lets work on other threads fail as if it had run on this one. */
public final class Futures {
  private Futures() {}

  /** Waits, and throws what the work threw. */
  public static <T> T join(CompletableFuture<T> work) {
    try {
      return work.join();
    } catch (CompletionException e) {
      throw unchecked(e.getCause());
    }
  }

  /** The failure as something to throw. An error is thrown at once. */
  public static RuntimeException unchecked(@Nullable Throwable failure) {
    if (failure instanceof Error error) {
      throw error;
    }
    return failure instanceof RuntimeException e ? e : new IllegalStateException(failure);
  }
}
