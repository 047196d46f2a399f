package org.oclvision.net.graph;

import java.util.function.Supplier;

/**
 * Bounds all the constants that one trace computes, so that a few bytes of a file can take neither
 * the heap nor much time. It belongs to the thread, since any arithmetic on values may fold.
 */
final class ConstantBudget {
  private static final long BASE_BYTES = 64 << 20;

  /** Exporters cast, scale and transpose weights, and derive grids from the input's size. */
  private static final int BYTES_PER_ELEMENT = 32;

  private static final ThreadLocal<ConstantBudget> CURRENT = new ThreadLocal<>();

  private final long limit;
  private long spent;

  private ConstantBudget(long limit) {
    this.limit = limit;
  }

  /** Runs a trace of a model whose weights and real inputs have so many elements. */
  static <T> T within(long elements, Supplier<T> trace) {
    CURRENT.set(new ConstantBudget(BASE_BYTES + BYTES_PER_ELEMENT * elements));
    try {
      return trace.get();
    } finally {
      CURRENT.remove();
    }
  }

  /** Comes before the work. Outside a trace there is no limit. */
  static void spend(Shape shape, int elementBytes) {
    ConstantBudget budget = CURRENT.get();
    if (budget == null) {
      return;
    }
    budget.spent += (long) shape.count() * elementBytes;
    if (budget.spent > budget.limit) {
      throw LayerException.size(
          "with one of %s, the constants that it computes pass the limit of %s MiB"
              .formatted(shape, budget.limit >> 20));
    }
  }
}
