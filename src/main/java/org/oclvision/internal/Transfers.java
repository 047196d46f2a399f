package org.oclvision.internal;

import java.util.ArrayList;
import java.util.List;
import org.oclvision.DeviceKind;
import org.oclvision.internal.bindings.Memory;
import org.oclvision.internal.bindings.Region;

/**
 * Gets one call's images to the device and back by the cheapest way: in place where the device
 * shares the host's memory, directly from pinned memory, and otherwise through {@link Staging}.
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
      new Staging(session, call, from, from.height()).upload(from::copyRows, to);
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
    Region region = call.temporary(from.width(), rows.length, from.pixelBytes());
    new Staging(session, call, from, rows.length)
        .upload(
            (first, to, toRow, count) -> {
              for (int i = 0; i < count; i++) {
                from.copyRows(rows[first + i], to, toRow + i, 1);
              }
            },
            region);
    return region;
  }

  void download(Region from, HostPixels to) {
    hold(to);
    if (transfersDirectly(to)) {
      call.job().download(from, 0, to.height(), to.address(), to.stride());
    } else {
      new Staging(session, call, to, to.height()).download(from, to);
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
    return Staging.pinnedRows(call, shape, shape.height());
  }

  private HostPixels stagedCopy(HostPixels host) {
    hold(host);
    HostPixels staging = stagingLike(host);
    copyInParallel(host, staging);
    return staging;
  }

  private void copyInParallel(HostPixels from, HostPixels to) {
    Tuning tuning = session.tuning();
    ParallelCopy.Band band = (first, rows) -> from.copyRows(first, to, first, rows);
    try (ParallelCopy copy =
        new ParallelCopy(band, to.height(), ParallelCopy.bandRows(to, tuning), tuning)) {
      copy.release(from.height());
      copy.copyUpTo(from.height());
    }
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
