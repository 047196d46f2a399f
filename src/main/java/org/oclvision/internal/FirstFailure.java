package org.oclvision.internal;

import java.util.concurrent.atomic.AtomicReference;

/** Carries what work on other threads throws to the thread that waits for them. Thread-safe. */
final class FirstFailure {
  private final AtomicReference<Throwable> first = new AtomicReference<>();

  /** Runs the work, and keeps what it throws. */
  void catching(Runnable work) {
    try {
      work.run();
    } catch (RuntimeException | Error e) {
      first.compareAndSet(null, e);
    }
  }

  void throwIfAny() {
    if (first.get() instanceof RuntimeException e) {
      throw e;
    }
    if (first.get() instanceof Error e) {
      throw e;
    }
  }
}
