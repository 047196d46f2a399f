package org.oclvision.internal;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.Map;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.Pointer;
import org.oclvision.internal.bindings.Native;

/** ByteBuffers over memory that Java did not allocate. */
public final class ForeignMemory {
  /** How far lent memory may grow before the collector, which cannot see it, is asked to run. */
  private static final long GROWTH_BETWEEN_COLLECTIONS = 1L << 30;

  private record Range(long address, int bytes) {}

  private static final Map<Range, Integer> LOANS = new HashMap<>();
  private static long lentBytes;
  private static long collectAt = GROWTH_BETWEEN_COLLECTIONS;

  private ForeignMemory() {}

  /** A buffer that must not be touched once the memory is freed, and so never reaches a user. */
  public static ByteBuffer borrow(long address, int bytes) {
    // A capacity counts elements, and to JavaCPP those of any other subclass have 8 bytes.
    return new BytePointer(pointer(address))
        .capacity(bytes)
        .asByteBuffer()
        .order(ByteOrder.nativeOrder());
  }

  /** A buffer whose memory is released when it and all its slices are unreachable. */
  public static ByteBuffer lend(long address, int bytes, Runnable release) {
    ByteBuffer buffer = borrow(address, bytes);
    Range range = new Range(address, bytes);
    Resource.CLEANER.register(
        buffer,
        () -> {
          release.run();
          endLoan(range);
        });
    if (beginLoan(range)) {
      System.gc();
    }
    return buffer;
  }

  /** A pointer that owns nothing. */
  public static Pointer pointer(long address) {
    return new At(address);
  }

  static long addressOf(ByteBuffer direct) {
    return Native.addressOf(direct);
  }

  /** Memory that is lent again for every frame counts once. Tells whether to collect. */
  private static synchronized boolean beginLoan(Range range) {
    if (LOANS.merge(range, 1, Integer::sum) == 1) {
      lentBytes += range.bytes();
    }
    if (lentBytes <= collectAt) {
      return false;
    }
    collectAt = lentBytes + GROWTH_BETWEEN_COLLECTIONS;
    return true;
  }

  private static synchronized void endLoan(Range range) {
    if (LOANS.merge(range, -1, Integer::sum) == 0) {
      LOANS.remove(range);
      lentBytes -= range.bytes();
      collectAt = Math.min(collectAt, lentBytes + GROWTH_BETWEEN_COLLECTIONS);
    }
  }

  private static final class At extends Pointer {
    At(long address) {
      this.address = address;
    }
  }
}
