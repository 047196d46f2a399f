package org.oclvision.internal;

import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Work on the host, shared between the caller's thread and the common pool's. */
public final class Parallel {
  private Parallel() {}

  /** Unlike a parallel stream, it throws a failure only once all threads have stopped. */
  public static void forEach(int count, IntConsumer work) {
    FirstFailure failure = new FirstFailure();
    IntStream.range(0, count).parallel().forEach(i -> failure.catching(() -> work.accept(i)));
    failure.throwIfAny();
  }
}
