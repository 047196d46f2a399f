package org.oclvision.hog;

import java.nio.ByteBuffer;
import org.oclvision.HostImage;
import org.oclvision.PixelFormat;

/** The list that the scoring kernel appends to, as kernels/hog/hits.h lays it out. */
final class HitList {
  private static final int ENTRY_BYTES = 8;
  private static final int MIN_ENTRIES = 2048;
  private static final int MAX_HITS = 100_000_000;

  private final HostImage entries;
  private long[] sorted = {};

  /** With room to spare, in few enough sizes that a video's frames reuse one buffer. */
  HitList(int expected) {
    if (expected > MAX_HITS) {
      throw new IllegalArgumentException(
          expected + " hits are past the limit of " + MAX_HITS + "; raise the threshold");
    }
    int rows = Math.max(MIN_ENTRIES, 2 * Integer.highestOneBit(expected + expected / 4));
    entries = HostImage.allocate(ENTRY_BYTES, rows, PixelFormat.GRAY8);
  }

  HostImage image() {
    return entries;
  }

  /** How many windows were hits, even if the list was too short for them. */
  int count() {
    return entries.buffer().getInt(0);
  }

  boolean isComplete() {
    return count() < entries.height();
  }

  /** Orders the hits by their windows' numbers, since the device appends them in any order. */
  HitList sort() {
    ByteBuffer bytes = entries.buffer();
    sorted = new long[count()];
    for (int i = 0, at = ENTRY_BYTES; i < sorted.length; i++, at += ENTRY_BYTES) {
      sorted[i] = (long) bytes.getInt(at) << 32 | Integer.toUnsignedLong(bytes.getInt(at + 4));
    }
    sorted = RadixSort.byUpperHalf(sorted);
    return this;
  }

  int size() {
    return sorted.length;
  }

  int window(int hit) {
    return (int) (sorted[hit] >>> 32);
  }

  float score(int hit) {
    return Float.intBitsToFloat((int) sorted[hit]);
  }
}
