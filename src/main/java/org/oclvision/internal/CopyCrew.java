package org.oclvision.internal;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The threads that help with parallel copies. Waking one can take as long as its share of a copy,
 * so each wakes the next, and stays awake for a moment in case the same call has more to copy.
 */
final class CopyCrew {
  private static final int MOST = Math.min(Runtime.getRuntime().availableProcessors() - 1, 15);
  private static final Queue<ParallelCopy> POSTED = new ConcurrentLinkedQueue<>();
  private static final AtomicInteger AWAKE = new AtomicInteger();

  /** AWAKE bounds the threads; one more may be on its way to sleep for each. */
  private static final ThreadPoolExecutor THREADS =
      new ThreadPoolExecutor(
          0,
          Integer.MAX_VALUE,
          10,
          TimeUnit.SECONDS,
          new SynchronousQueue<>(),
          work -> {
            Thread thread = new Thread(work, "oclvision-copy");
            thread.setDaemon(true);
            return thread;
          });

  private CopyCrew() {}

  static void post(ParallelCopy copy) {
    if (copy.helpers() > 0) {
      POSTED.add(copy);
    }
  }

  static void withdraw(ParallelCopy copy) {
    POSTED.remove(copy);
  }

  /** Wakes one more helper, if the copy has use for one. */
  static void wake(ParallelCopy copy) {
    int awake = AWAKE.get();
    if (awake < Math.min(MOST, copy.helpers()) && AWAKE.compareAndSet(awake, awake + 1)) {
      THREADS.execute(() -> help(copy));
    }
  }

  /** On a busy machine, the thread that is being waited for may need this core. */
  @SuppressWarnings("ThreadPriorityCheck") // Only speed depends on it.
  static void pause() {
    Thread.yield();
  }

  private static void help(ParallelCopy first) {
    try {
      wake(first);
      wake(first);
      long lastWork = System.nanoTime();
      do {
        for (ParallelCopy copy : POSTED) {
          while (copy.copyBand()) {
            lastWork = System.nanoTime();
          }
        }
        Thread.onSpinWait();
      } while (System.nanoTime() - lastWork < first.patienceNanos());
    } finally {
      AWAKE.decrementAndGet();
    }
  }
}
