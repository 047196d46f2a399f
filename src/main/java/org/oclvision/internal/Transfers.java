package org.oclvision.internal;

import static org.oclvision.internal.Integers.ceilDiv;

import java.util.ArrayList;
import java.util.List;
import org.oclvision.DeviceKind;
import org.oclvision.internal.bindings.Job;
import org.oclvision.internal.bindings.Memory;
import org.oclvision.internal.bindings.Region;

/**
 * Gets one call's images to the device and back by the cheapest way: in place where the device
 * shares the host's memory, directly from pinned memory, and otherwise through pinned staging
 * memory in chunks, so that copying and transfer overlap.
 */
final class Transfers {
  private static final int PAGE_BYTES = 4096;

  private final Session session;
  private final Call call;

  /** The device works on bare addresses, so these must stay reachable until it is done. */
  private final List<HostPixels> inUse = new ArrayList<>();

  private final List<Runnable> afterKernels = new ArrayList<>();
  private final List<Runnable> afterWait = new ArrayList<>();
  private boolean unawaited;

  Transfers(Session session, Call call) {
    this.session = session;
    this.call = call;
  }

  Region input(Pixels pixels) {
    if (pixels instanceof YuvPixels yuv) {
      Region converted = temporaryLike(yuv);
      YuvKernel.of(session).convert(call, yuv, converted);
      return converted;
    }
    if (!(pixels instanceof HostPixels host)) {
      return regionOf((DevicePixels) pixels);
    }
    if (!session.tuning().worksInHostMemory()) {
      return uploaded(host);
    }
    return regionOf(wrap(isAddressable(host) ? host : stagedCopy(host), false));
  }

  Region inputApartFrom(Pixels source, Pixels destination) {
    if (source instanceof YuvPixels || !source.overlaps(destination)) {
      return input(source);
    }
    if (source instanceof HostPixels host) {
      return uploaded(host);
    }
    Region copy = temporaryLike(source);
    call.job().copy(input(source), copy);
    return copy;
  }

  Region output(Pixels pixels, boolean keepContents) {
    pixels.requireWritable();
    if (!(pixels instanceof HostPixels host)) {
      return regionOf((DevicePixels) pixels);
    }
    // An integrated GPU's driver may work on a copy and write all of it back, gaps included.
    if (session.tuning().worksInHostMemory() && session.device().kind() == DeviceKind.CPU) {
      return writtenInPlace(host, keepContents);
    }
    Region region = keepContents ? uploaded(host) : temporaryLike(host);
    hold(host);
    afterKernels.add(() -> download(region, host));
    return region;
  }

  void upload(HostPixels from, Region to) {
    hold(from);
    if (transfersDirectly(from)) {
      call.job().upload(to, 0, from.height(), from.address(), from.stride());
    } else {
      uploadThrough(stagingLike(from), from::copyRows, to);
    }
  }

  /** Whether {@link #input} would copy the image before it sent it. */
  boolean stages(Pixels pixels) {
    return pixels instanceof HostPixels host
        && !session.tuning().worksInHostMemory()
        && !transfersDirectly(host);
  }

  Region inputRows(HostPixels from, int[] rows) {
    hold(from);
    HostPixels staging = stagingLike(from.region(0, 0, from.width(), rows.length));
    Region region = temporaryLike(staging);
    uploadThrough(staging, (to, first, count) -> from.pickRows(rows, to, first, count), region);
    return region;
  }

  private void uploadThrough(HostPixels staging, ParallelCopy.Source from, Region to) {
    int chunkRows = chunkRows(staging);
    try (ParallelCopy copy = new ParallelCopy(from, staging, session.tuning())) {
      copy.release(staging.height());
      for (int sent = 0; sent < staging.height(); ) {
        int copied = copy.copyUpTo(Math.min(staging.height(), sent + chunkRows));
        call.job().upload(to, sent, copied - sent, rowAddress(staging, sent), staging.stride());
        sent = copied;
      }
    }
  }

  void download(Region from, HostPixels to) {
    hold(to);
    Job job = call.job();
    if (transfersDirectly(to)) {
      job.download(from, 0, to.height(), to.address(), to.stride());
      return;
    }
    HostPixels staging = stagingLike(to);
    int chunkRows = chunkRows(to);
    int[] commands = new int[ceilDiv(to.height(), chunkRows)];
    for (int chunk = 0; chunk < commands.length; chunk++) {
      int first = chunk * chunkRows;
      int rows = Math.min(chunkRows, to.height() - first);
      commands[chunk] =
          job.download(from, first, rows, rowAddress(staging, first), staging.stride());
    }
    try (ParallelCopy copy = new ParallelCopy(staging::copyRows, to, session.tuning())) {
      for (int chunk = 0; chunk < commands.length; chunk++) {
        job.awaitCommand(commands[chunk]);
        copy.release(Math.min(to.height(), (chunk + 1) * chunkRows));
      }
      copy.copyUpTo(to.height());
    }
  }

  /** Whether the device may still be reading or writing the caller's memory. */
  boolean usesHostMemory() {
    return unawaited;
  }

  void awaitOutputs() {
    afterKernels.forEach(Runnable::run);
    afterKernels.clear();
    call.job().await();
    afterWait.forEach(Runnable::run);
    afterWait.clear();
    unawaited = false;
  }

  private Region writtenInPlace(HostPixels host, boolean keepContents) {
    HostPixels written = host;
    if (!isAddressable(host)) {
      HostPixels staging = keepContents ? stagedCopy(host) : stagingLike(host);
      afterWait.add(() -> copyInParallel(staging, host));
      written = staging;
    }
    Wrapped wrapped = wrap(written, true);
    afterKernels.add(() -> call.job().publish(wrapped.memory()));
    return regionOf(wrapped);
  }

  private Region uploaded(HostPixels host) {
    Region region = temporaryLike(host);
    upload(host, region);
    return region;
  }

  private record Wrapped(Memory memory, int offset, HostPixels pixels) {}

  /** From the start of the page, because drivers copy memory that is less aligned. */
  private Wrapped wrap(HostPixels host, boolean writable) {
    hold(host);
    long address = host.address();
    int offset = (int) (address % PAGE_BYTES);
    session.requireAllocatable(offset + host.span(), "the image");
    Memory memory = Memory.wrap(call.context(), address - offset, offset + host.span(), writable);
    call.atEnd(memory::destroy);
    return new Wrapped(memory, offset, host);
  }

  private Region regionOf(Wrapped wrapped) {
    return regionIn(wrapped.memory(), wrapped.offset(), wrapped.pixels());
  }

  private Region regionOf(DevicePixels pixels) {
    return regionIn(call.use(pixels.memory()), pixels.offset(), pixels);
  }

  private Region regionIn(Memory memory, int offset, Pixels shape) {
    return call.job()
        .region(memory, offset, shape.stride(), shape.width(), shape.height(), shape.pixelBytes());
  }

  private Region temporaryLike(Pixels shape) {
    return call.temporary(shape.width(), shape.height(), shape.pixelBytes());
  }

  private HostPixels stagingLike(HostPixels shape) {
    int bytes = shape.rowBytes() * shape.height();
    long address = call.pinned(bytes);
    return HostPixels.view(
        ForeignMemory.borrow(address, bytes),
        shape.width(),
        shape.height(),
        shape.rowBytes(),
        shape.pixelBytes());
  }

  private HostPixels stagedCopy(HostPixels host) {
    hold(host);
    HostPixels staging = stagingLike(host);
    copyInParallel(host, staging);
    return staging;
  }

  private void copyInParallel(HostPixels from, HostPixels to) {
    try (ParallelCopy copy = new ParallelCopy(from::copyRows, to, session.tuning())) {
      copy.release(from.height());
      copy.copyUpTo(from.height());
    }
  }

  private int chunkRows(HostPixels image) {
    // Later chunks would not start on the 64-byte boundary that a board's DMA needs.
    if (session.device().kind() == DeviceKind.FPGA) {
      return image.height();
    }
    return Math.max(1, session.tuning().value("transfer.CHUNK_BYTES") / image.rowBytes());
  }

  private static long rowAddress(HostPixels image, int row) {
    return image.address() + (long) row * image.stride();
  }

  private boolean transfersDirectly(HostPixels host) {
    PinnedBlock pinned = host.pinned();
    return (pinned != null && pinned.memory().session() == session)
        || (session.tuning().worksInHostMemory() && host.storage().isDirect());
  }

  /** Off the heap, and aligned for whichever samples a pixel of this size may hold. */
  private static boolean isAddressable(HostPixels host) {
    int alignment = Math.min(Float.BYTES, Integer.lowestOneBit(host.pixelBytes() | host.stride()));
    return host.storage().isDirect() && host.address() % alignment == 0;
  }

  private void hold(HostPixels host) {
    PinnedBlock pinned = host.pinned();
    if (pinned != null) {
      call.hold(pinned.memory());
    }
    inUse.add(host);
    unawaited = true;
    call.job().skipEvents(false);
  }
}
