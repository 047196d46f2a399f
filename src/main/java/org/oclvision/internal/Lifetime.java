package org.oclvision.internal;

/** Counts the calls that use something, and disposes of it once it is closed and they are done. */
final class Lifetime {
  private final String description;
  private final Runnable dispose;
  private int users;
  private boolean closed;
  private boolean disposed;

  Lifetime(String description, Runnable dispose) {
    this.description = description;
    this.dispose = dispose;
  }

  synchronized void acquire() {
    if (closed) {
      throw new IllegalStateException("the " + description + " is closed");
    }
    users++;
  }

  synchronized void release() {
    users--;
    disposeIfIdle();
  }

  synchronized boolean isClosed() {
    return closed;
  }

  /** Closes without waiting, and tells whether it was open. */
  synchronized boolean retire() {
    boolean wasOpen = !closed;
    closed = true;
    disposeIfIdle();
    return wasOpen;
  }

  /** Closes and waits. An interrupt is kept for later: the calls in flight cannot be stopped. */
  synchronized void close() {
    retire();
    boolean interrupted = false;
    while (!disposed) {
      try {
        wait();
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private void disposeIfIdle() {
    if (closed && users == 0 && !disposed) {
      disposed = true;
      notifyAll();
      dispose.run();
    }
  }
}
