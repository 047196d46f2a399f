package org.oclvision.hog;

import java.nio.ByteBuffer;
import org.oclvision.HostImage;
import org.oclvision.PixelFormat;

/** The list that the scoring kernel appends to, as kernels/hog/hits.h lays it out. */
final class HitList {
  private static final int ENTRY_BYTES = 8;
  private static final int MIN_ENTRIES = 2048;
  private static final int MAX_HITS = 100_000_000;

  private final HostImage image;

  /** With room to spare, in few enough sizes that a video's frames reuse one buffer. */
  HitList(int expected) {
    if (expected > MAX_HITS) {
      throw new IllegalArgumentException(
          expected + " hits are past the limit of " + MAX_HITS + "; raise the threshold");
    }
    int rows = Math.max(MIN_ENTRIES, 2 * Integer.highestOneBit(expected + expected / 4));
    image = HostImage.allocate(ENTRY_BYTES, rows, PixelFormat.GRAY8);
  }

  HostImage image() {
    return image;
  }

  /** How many windows were hits, even if the list was too short for them. */
  int count() {
    return image.buffer().getInt(0);
  }

  boolean isComplete() {
    return count() < image.height();
  }

  /** As {@link FoundWindows} takes them. The device appends them in any order. */
  long[] entries() {
    ByteBuffer bytes = image.buffer();
    long[] entries = new long[count()];
    for (int i = 0, at = ENTRY_BYTES; i < entries.length; i++, at += ENTRY_BYTES) {
      entries[i] = (long) bytes.getInt(at) << 32 | Integer.toUnsignedLong(bytes.getInt(at + 4));
    }
    return entries;
  }
}
