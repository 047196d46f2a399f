package org.oclvision.internal;

import static org.oclvision.internal.Integers.ceilDiv;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;

/**
 * Copies an image in bands of rows on several threads, because one cannot keep up with the bus. The
 * caller copies too, so a helper that is slow to wake costs nothing.
 */
final class ParallelCopy implements AutoCloseable {
  /** Copies one band. */
  interface Band {
    void copy(int firstRow, int rows);
  }

  private final Band work;
  private final int height;
  private final int bandRows;
  private final int bands;
  private final int helpers;
  private final long patienceNanos;
  private final AtomicInteger claimed = new AtomicInteger();
  private final AtomicIntegerArray copied;
  private final FirstFailure failure = new FirstFailure();
  private volatile int releasedBands;
  private int copiedBands;

  /** Nothing is copied until it is released. */
  ParallelCopy(Band work, int height, int bandRows, Tuning tuning) {
    this.work = work;
    this.height = height;
    this.bandRows = bandRows;
    bands = ceilDiv(height, bandRows);
    copied = new AtomicIntegerArray(bands);
    helpers = Math.min(tuning.value("transfer.THREADS"), (bands + 1) / 2) - 1;
    patienceNanos = 1000L * tuning.value("transfer.SPIN_MICROSECONDS");
    CopyCrew.post(this);
  }

  static int bandRows(HostPixels image, Tuning tuning) {
    return Math.max(1, tuning.value("transfer.BAND_BYTES") / image.rowBytes());
  }

  /** Lets the rows before this one be copied. */
  void release(int endRow) {
    releasedBands = endRow == height ? bands : endRow / bandRows;
    CopyCrew.wake(this);
  }

  /** Works until the rows before this one are copied, and returns how many rows then are. */
  int copyUpTo(int endRow) {
    while (copiedRows() < endRow) {
      if (!copyBand()) {
        CopyCrew.pause();
      }
    }
    failure.throwIfAny();
    return copiedRows();
  }

  /** Once this returns, no helper touches either image, even if the copy was abandoned. */
  @Override
  public void close() {
    int started = claimed.getAndSet(bands);
    CopyCrew.withdraw(this);
    while (countCopiedBands() < started) {
      CopyCrew.pause();
    }
  }

  int helpers() {
    return helpers;
  }

  /** How long a helper should wait for more work before it sleeps. */
  long patienceNanos() {
    return patienceNanos;
  }

  /** Returns whether there was a band to copy. */
  boolean copyBand() {
    for (int band; (band = claimed.get()) < releasedBands; ) {
      if (claimed.compareAndSet(band, band + 1)) {
        int first = band * bandRows;
        failure.catching(() -> work.copy(first, Math.min(bandRows, height - first)));
        copied.set(band, 1);
        return true;
      }
    }
    return false;
  }

  private int copiedRows() {
    return countCopiedBands() == bands ? height : copiedBands * bandRows;
  }

  private int countCopiedBands() {
    while (copiedBands < bands && copied.get(copiedBands) != 0) {
      copiedBands++;
    }
    return copiedBands;
  }
}
