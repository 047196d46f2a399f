package org.oclvision.cli.frames;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * While it is open, Ctrl-C and SIGTERM ask the work to stop, and wait for it to finish its files.
 */
final class Interruption implements AutoCloseable {
  /** The command's thread may be stuck, as on a pipe that nobody reads. */
  private static final int PATIENCE_SECONDS = 30;

  private final CountDownLatch finished = new CountDownLatch(1);
  private final Thread hook;

  Interruption(Runnable stop) {
    hook = new Thread(() -> stopAndWait(stop), "oclvision-interruption");
    Runtime.getRuntime().addShutdownHook(hook);
  }

  private void stopAndWait(Runnable stop) {
    stop.run();
    try {
      finished.await(PATIENCE_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void close() {
    finished.countDown();
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException exiting) {
      // The process is ending, and a driver that is being unloaded must not be called.
      while (true) {
        LockSupport.park(this);
      }
    }
  }
}
