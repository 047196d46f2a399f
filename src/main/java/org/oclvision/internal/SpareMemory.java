package org.oclvision.internal;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;
import org.oclvision.internal.bindings.Memory;
import org.oclvision.internal.bindings.Owned;

/**
 * The memory of closed images and buffers, kept for the next of the same size, so that a loop that
 * makes and closes results allocates nothing. Thread-safe and bounded.
 */
final class SpareMemory {
  private static final int MOST_BUFFERS = 32;
  private static final long MOST_BYTES = 128L << 20;

  private final Deque<Memory> oldestFirst = new ArrayDeque<>();
  private long bytes;

  /** Memory that was handed out in an earlier generation is not taken back. */
  private int generation;

  /** The longest unused, with which the device is the most likely to be done. */
  synchronized @Nullable Memory take(long size) {
    for (Iterator<Memory> spares = oldestFirst.iterator(); spares.hasNext(); ) {
      Memory spare = spares.next();
      if (spare.size() == size) {
        spares.remove();
        bytes -= size;
        return spare;
      }
    }
    return null;
  }

  /** For one piece of memory that is about to be handed out. */
  synchronized Lender lender() {
    return new Loan(generation);
  }

  /** Releases all that is kept, and refuses all that is out. Tells whether there was any. */
  synchronized boolean discard() {
    generation++;
    boolean any = !oldestFirst.isEmpty();
    while (!oldestFirst.isEmpty()) {
      dropOldest();
    }
    return any;
  }

  private synchronized boolean keep(Memory memory, int lentIn) {
    if (lentIn != generation || memory.size() > MOST_BYTES) {
      return false;
    }
    oldestFirst.addLast(memory);
    bytes += memory.size();
    while (oldestFirst.size() > MOST_BUFFERS || bytes > MOST_BYTES) {
      dropOldest();
    }
    return true;
  }

  private void dropOldest() {
    Memory oldest = oldestFirst.removeFirst();
    bytes -= oldest.size();
    oldest.destroy();
  }

  private final class Loan implements Lender {
    private final int lentIn;
    private volatile boolean shared;

    Loan(int lentIn) {
      this.lentIn = lentIn;
    }

    @Override
    public void afterSharing() {
      shared = true;
    }

    @Override
    public boolean takeBack(Owned memory) {
      return !shared && keep((Memory) memory, lentIn);
    }
  }
}
