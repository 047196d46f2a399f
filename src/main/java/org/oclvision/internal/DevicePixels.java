package org.oclvision.internal;

import org.oclvision.internal.bindings.Memory;

/** Rows in a device buffer. */
public record DevicePixels(
    Resource<Memory> memory, int offset, int width, int height, int stride, int pixelBytes)
    implements Pixels {

  /** Dense rows, so that a transfer is one run of bytes. */
  public static DevicePixels allocate(Session session, int width, int height, int pixelBytes) {
    int bytes = Pixels.denseSize(width, height, pixelBytes);
    session.requireAllocatable(bytes, "the image");
    Resource<Memory> memory =
        session.call(
            "allocating an image",
            call -> call.own(Memory.create(call.context(), bytes), "device image"));
    return new DevicePixels(memory, 0, width, height, width * pixelBytes, pixelBytes);
  }

  public DevicePixels region(int x, int y, int width, int height) {
    return new DevicePixels(
        memory, offset + offsetOf(x, y, width, height), width, height, stride, pixelBytes);
  }

  @Override
  public boolean overlaps(Pixels other) {
    return other instanceof DevicePixels that
        && memory == that.memory
        && offset < that.offset + that.span()
        && that.offset < offset + span();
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
