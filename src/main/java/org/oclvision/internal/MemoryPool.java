package org.oclvision.internal;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;
import org.oclvision.internal.bindings.Owned;

/** Buffers that calls borrow, so that a video loop allocates nothing. Thread-safe and bounded. */
final class MemoryPool<T extends Owned> {
  private static final int SMALLEST_BLOCK = 64 << 10;
  private static final int MAX_IDLE_BLOCKS = 64;
  private static final long MAX_IDLE_BYTES = 512L << 20;

  /** One call's worth is kept whatever its size. */
  private static final int ALWAYS_KEPT = 4;

  record Block<T extends Owned>(Resource<T> memory, long bytes) {}

  private final long largestBlock;
  private final LongFunction<Resource<T>> allocate;
  private final Deque<Block<T>> newestFirst = new ArrayDeque<>();
  private long idleBytes;

  MemoryPool(long largestBlock, LongFunction<Resource<T>> allocate) {
    this.largestBlock = largestBlock;
    this.allocate = allocate;
  }

  Block<T> take(long bytes) {
    // Sizes come in steps of an eighth, so that frames of slightly different sizes share blocks.
    long step = Math.max(SMALLEST_BLOCK, Long.highestOneBit(bytes) / 8);
    long rounded = Math.min(largestBlock, (bytes + step - 1) / step * step);
    Block<T> idle = takeIdle(rounded);
    return idle != null ? idle : new Block<>(allocate.apply(rounded), rounded);
  }

  synchronized void giveBack(Block<T> block) {
    newestFirst.addFirst(block);
    idleBytes += block.bytes();
    while (newestFirst.size() > MAX_IDLE_BLOCKS
        || (idleBytes > MAX_IDLE_BYTES && newestFirst.size() > ALWAYS_KEPT)) {
      dropOldest();
    }
  }

  synchronized void clear() {
    while (!newestFirst.isEmpty()) {
      dropOldest();
    }
  }

  private synchronized @Nullable Block<T> takeIdle(long bytes) {
    Block<T> best = null;
    for (Block<T> block : newestFirst) {
      boolean fits = block.bytes() >= bytes && block.bytes() <= 2 * bytes;
      if (fits && (best == null || block.bytes() < best.bytes())) {
        best = block;
      }
    }
    if (best != null) {
      newestFirst.remove(best);
      idleBytes -= best.bytes();
    }
    return best;
  }

  private void dropOldest() {
    Block<T> oldest = newestFirst.removeLast();
    idleBytes -= oldest.bytes();
    oldest.memory().retire();
  }
}
