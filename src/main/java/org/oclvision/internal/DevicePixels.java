package org.oclvision.internal;

import org.oclvision.internal.bindings.Memory;

/** Rows in a device buffer. */
public record DevicePixels(
    Resource<Memory> memory, int offset, int width, int height, int stride, int pixelBytes)
    implements Pixels {

  /** Dense rows, so that a transfer is one run of bytes. */
  public static DevicePixels allocate(Session session, int width, int height, int pixelBytes) {
    return allocate(session, width, height, pixelBytes, "device image");
  }

  /** Like the above, for what is not an image. */
  public static DevicePixels allocate(
      Session session, int width, int height, int pixelBytes, String description) {
    int bytes = Pixels.denseSize(width, height, pixelBytes);
    session.requireAllocatable(bytes, "the " + description);
    Resource<Memory> memory =
        session.call(
            "allocating a " + description,
            call -> {
              Lender lender = session.spares().lender();
              return call.borrowFrom(lender, spareOrNew(session, call, bytes), description);
            });
    return new DevicePixels(memory, 0, width, height, width * pixelBytes, pixelBytes);
  }

  private static Memory spareOrNew(Session session, Call call, int bytes) {
    Memory spare = session.spares().take(bytes);
    if (spare != null) {
      return spare;
    }
    try {
      return Memory.create(call.context(), bytes);
    } catch (RuntimeException e) {
      // What the caller has closed must not stand in the way.
      if (!session.spares().discard()) {
        throw e;
      }
      return Memory.create(call.context(), bytes);
    }
  }

  public DevicePixels region(int x, int y, int width, int height) {
    return new DevicePixels(
        memory, offset + offsetOf(x, y, width, height), width, height, stride, pixelBytes);
  }

  @Override
  public boolean overlaps(Pixels other) {
    if (!(other instanceof DevicePixels that) || !memory.isSameMemory(that.memory)) {
      return false;
    }
    // OpenCL does not copy between rectangles of one buffer whose strides differ.
    boolean stridesDiffer = height > 1 && that.height > 1 && stride != that.stride;
    return stridesDiffer || (offset < that.offset + that.span() && that.offset < offset + span());
  }

  @Override
  public void copyTo(Pixels destination) {
    if (destination instanceof HostPixels host) {
      host.requireWritable();
      memory.session().run("download", call -> download(call.transfers(), host));
    } else {
      memory.session().run("copying an image", call -> copy(call, destination));
    }
  }

  private void download(Transfers transfers, HostPixels destination) {
    transfers.download(transfers.input(this), destination);
  }

  private void copy(Call call, Pixels destination) {
    Transfers transfers = call.transfers();
    call.job()
        .copy(transfers.inputApartFrom(this, destination), transfers.output(destination, false));
  }
}
