package org.oclvision.internal;

import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;

/** An image's rows in bands, for copying on several threads: one cannot keep up with the bus. */
record Chunks(int rows, int rowsEach, int threads) {
  private static final int CORES = Runtime.getRuntime().availableProcessors();
  private static final ThreadPoolExecutor HELPERS = helpers();

  interface Task {
    void run(int chunk, int firstRow, int rows);
  }

  static Chunks of(Pixels image, Tuning tuning) {
    int rowsEach = Math.max(1, tuning.value("transfer.CHUNK_BYTES") / image.rowBytes());
    return new Chunks(image.height(), rowsEach, Math.min(CORES, tuning.value("transfer.THREADS")));
  }

  int count() {
    return (rows + rowsEach - 1) / rowsEach;
  }

  void inOrder(Task task) {
    for (int chunk = 0; chunk < count(); chunk++) {
      run(task, chunk);
    }
  }

  /** The caller works too, so a helper that is slow to wake costs nothing. */
  @SuppressWarnings("ThreadPriorityCheck") // Only speed depends on the yield.
  void inParallel(Task task) {
    int count = count();
    AtomicInteger claimed = new AtomicInteger();
    AtomicInteger finished = new AtomicInteger();
    AtomicReference<Throwable> failure = new AtomicReference<>();
    Runnable worker =
        () -> {
          for (int chunk; (chunk = claimed.getAndIncrement()) < count; ) {
            try {
              run(task, chunk);
            } catch (RuntimeException | Error e) {
              failure.compareAndSet(null, e);
            } finally {
              finished.incrementAndGet();
            }
          }
        };
    for (int helper = 1; helper < Math.min(threads, count); helper++) {
      HELPERS.execute(worker);
    }
    worker.run();
    // What remains is at most one chunk's copy, which is shorter than a sleep and a wake-up. On a
    // busy machine the helper that holds it may need this core.
    while (finished.get() < count) {
      Thread.yield();
    }
    if (failure.get() instanceof RuntimeException e) {
      throw e;
    }
    if (failure.get() instanceof Error e) {
      throw e;
    }
  }

  private void run(Task task, int chunk) {
    int firstRow = chunk * rowsEach;
    task.run(chunk, firstRow, Math.min(rowsEach, rows - firstRow));
  }

  private static ThreadPoolExecutor helpers() {
    int size = Math.max(1, Math.min(CORES - 1, 15));
    ThreadPoolExecutor pool =
        new ThreadPoolExecutor(
            size,
            size,
            10,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            work -> {
              Thread thread = new Thread(work, "oclvision-copy");
              thread.setDaemon(true);
              return thread;
            });
    pool.allowCoreThreadTimeOut(true);
    return pool;
  }
}
