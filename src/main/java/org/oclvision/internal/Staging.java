package org.oclvision.internal;

import static org.oclvision.internal.Integers.ceilDiv;

import org.oclvision.DeviceKind;
import org.oclvision.internal.bindings.Job;
import org.oclvision.internal.bindings.Region;

/**
 * Moves one image between ordinary memory and the device through pinned memory, in chunks, so that
 * copying and transfer overlap. A large image's chunks take turns in a few slots, which stay in the
 * host's cache.
 */
final class Staging {
  private static final int RING_SLOTS = 6;

  /** Copies some rows of an image to other rows of the pinned memory. */
  interface Source {
    void copyRows(int firstRow, HostPixels to, int toRow, int rows);
  }

  private final Job job;
  private final Tuning tuning;
  private final int height;
  private final int bandRows;
  private final int chunkRows;
  private final int chunks;
  private final boolean reusesSlots;
  private final HostPixels pinned;

  /** For so many rows like those of {@code shape}. */
  Staging(Session session, Call call, HostPixels shape, int height) {
    this.job = call.job();
    this.tuning = session.tuning();
    this.height = height;
    bandRows = ParallelCopy.bandRows(shape, tuning);
    int slotBands = tuning.value("transfer.RING_BYTES") / RING_SLOTS / shape.rowBytes() / bandRows;
    int slotRows = Math.max(1, slotBands) * bandRows;
    // Later chunks would not start on the 64-byte boundary that a board's DMA needs.
    boolean inOnePiece = session.device().kind() == DeviceKind.FPGA;
    reusesSlots = !inOnePiece && height > RING_SLOTS * slotRows;
    int usualRows = Math.max(1, tuning.value("transfer.CHUNK_BYTES") / shape.rowBytes());
    chunkRows = reusesSlots ? slotRows : inOnePiece ? height : usualRows;
    chunks = ceilDiv(height, chunkRows);
    pinned = pinnedRows(call, shape, reusesSlots ? RING_SLOTS * slotRows : height);
  }

  /** Dense rows like those of {@code shape}, until the call ends. */
  static HostPixels pinnedRows(Call call, HostPixels shape, int rows) {
    return HostPixels.view(
        call.pinnedBuffer(shape.rowBytes() * rows),
        shape.width(),
        rows,
        shape.rowBytes(),
        shape.pixelBytes());
  }

  void upload(Source from, Region to) {
    int[] commands = new int[chunks];
    try (ParallelCopy copy =
        inBands((first, rows) -> from.copyRows(first, pinned, placeOf(first), rows))) {
      for (int sent = 0; sent < height; ) {
        int chunk = sent / chunkRows;
        int last = lastStarted(chunk);
        if (reusesSlots && last >= RING_SLOTS) {
          job.awaitCommand(commands[last - RING_SLOTS]);
        }
        copy.release(endOf(last));
        int copied = copy.copyUpTo(Math.min(height, sent + chunkRows));
        // Each transfer has a cost, so one takes all that is ready, unless its slots must be told
        // apart.
        int end = reusesSlots ? endOf(chunk) : copied;
        commands[chunk] = job.upload(to, sent, end - sent, addressOf(sent), pinned.stride());
        sent = end;
      }
    }
  }

  void download(Region from, HostPixels to) {
    int[] commands = new int[chunks];
    try (ParallelCopy copy =
        inBands((first, rows) -> pinned.copyRows(placeOf(first), to, first, rows))) {
      for (int chunk = 0, next = 0; chunk < chunks; chunk++) {
        for (; next <= lastStarted(chunk); next++) {
          if (reusesSlots && next >= RING_SLOTS) {
            copy.copyUpTo(endOf(next - RING_SLOTS));
          }
          int first = next * chunkRows;
          commands[next] =
              job.download(from, first, endOf(next) - first, addressOf(first), pinned.stride());
        }
        job.awaitCommand(commands[chunk]);
        copy.release(endOf(chunk));
      }
      copy.copyUpTo(height);
    }
  }

  private ParallelCopy inBands(ParallelCopy.Band band) {
    return new ParallelCopy(band, height, bandRows, tuning);
  }

  /** Half of the slots are being filled while the others are emptied. */
  private int lastStarted(int chunk) {
    return reusesSlots ? Math.min(chunks, chunk + RING_SLOTS / 2) - 1 : chunks - 1;
  }

  private int endOf(int chunk) {
    return (int) Math.min(height, (chunk + 1L) * chunkRows);
  }

  private int placeOf(int row) {
    return row % pinned.height();
  }

  private long addressOf(int row) {
    return pinned.address() + (long) placeOf(row) * pinned.stride();
  }
}
