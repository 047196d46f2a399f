package org.oclvision.testing;

import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Starts threads at the same moment, and fails if any of them fails or hangs. */
public final class Concurrently {
  private Concurrently() {}

  public static void run(int threads, IntConsumer work) {
    CyclicBarrier start = new CyclicBarrier(threads);
    List<Callable<Integer>> tasks =
        IntStream.range(0, threads)
            .<Callable<Integer>>mapToObj(
                thread ->
                    () -> {
                      start.await();
                      work.accept(thread);
                      return thread;
                    })
            .toList();
    ExecutorService pool = Executors.newFixedThreadPool(threads);
    try {
      for (Future<Integer> outcome : pool.invokeAll(tasks, 2, TimeUnit.MINUTES)) {
        outcome.get();
      }
    } catch (ExecutionException | InterruptedException e) {
      throw new AssertionError(e);
    } finally {
      pool.shutdownNow();
    }
  }
}
