package org.oclvision.internal;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.ShortBuffer;
import org.jspecify.annotations.Nullable;
import org.oclvision.internal.bindings.PinnedMemory;

/**
 * Rows in host memory.
 *
 * @param storage exactly the span: a ByteBuffer, or a wrapped short, int or float array
 * @param pinned if present, it must be held open while the storage is touched
 */
public record HostPixels(
    Buffer storage, int width, int height, int stride, int pixelBytes, @Nullable PinnedBlock pinned)
    implements Pixels {

  /** Views a buffer from its position on. */
  public static HostPixels view(Buffer buffer, int width, int height, int stride, int pixelBytes) {
    int span = Pixels.checkedSpan(width, height, stride, pixelBytes);
    long available = (long) buffer.remaining() * elementBytes(buffer);
    if (available < span) {
      throw new IllegalArgumentException(
          "an image of %sx%s with a stride of %s needs %s bytes, and was given %s"
              .formatted(width, height, stride, span, available));
    }
    Buffer storage = buffer.slice(buffer.position(), span / elementBytes(buffer));
    return new HostPixels(storage, width, height, stride, pixelBytes, null);
  }

  /** Refuses a buffer whose values, of this size and type, the device would read backwards. */
  public static void requireNativeOrder(ByteBuffer buffer, int valueBytes, Enum<?> type) {
    if (valueBytes > 1 && buffer.order() != ByteOrder.nativeOrder()) {
      throw new IllegalArgumentException(
          "a buffer of "
              + type
              + " values must be filled in the machine's byte order:"
              + " call order(ByteOrder.nativeOrder()) on it first");
    }
  }

  /** Dense rows in new pinned memory. */
  public static HostPixels allocatePinned(Session session, int width, int height, int pixelBytes) {
    int bytes = Pixels.denseSize(width, height, pixelBytes);
    session.requireAllocatable(bytes, "the image");
    return session.call(
        "allocating a pinned image",
        call -> {
          PinnedMemory memory = PinnedMemory.create(call.context(), bytes);
          PinnedBlock block = new PinnedBlock(call.own(memory, "pinned image"), bytes);
          ByteBuffer storage = ForeignMemory.borrow(memory.hostAddress(), bytes);
          return new HostPixels(storage, width, height, width * pixelBytes, pixelBytes, block);
        });
  }

  /** A rectangle in the same storage. */
  public HostPixels region(int x, int y, int width, int height) {
    int element = elementBytes(storage);
    int offset = offsetOf(x, y, width, height);
    int span = Pixels.checkedSpan(width, height, stride, pixelBytes);
    return new HostPixels(
        storage.slice(offset / element, span / element), width, height, stride, pixelBytes, pinned);
  }

  /** These rows, known to lie in the memory of {@code whole}, which may be pinned. */
  public HostPixels within(HostPixels whole) {
    return new HostPixels(storage, width, height, stride, pixelBytes, whole.pinned);
  }

  /** A buffer that is safe for as long as the library's user keeps it. */
  public ByteBuffer lend() {
    if (!(storage instanceof ByteBuffer bytes)) {
      throw new UnsupportedOperationException(
          "this image views an array that is not of bytes; use that array, or copy() the image");
    }
    ByteBuffer lent = pinned == null ? bytes.duplicate() : pinned.lend(address(), span());
    return lent.order(ByteOrder.nativeOrder());
  }

  @Override
  public boolean overlaps(Pixels other) {
    if (other instanceof YuvPixels) {
      return other.overlaps(this);
    }
    if (!(other instanceof HostPixels that) || storage.isDirect() != that.storage.isDirect()) {
      return false;
    }
    if (storage.isDirect()) {
      return address() < that.address() + that.span() && that.address() < address() + span();
    }
    // A read-only buffer hides its array, which may be any other's.
    return !storage.hasArray()
        || !that.storage.hasArray()
        || storage.array() == that.storage.array();
  }

  @Override
  public void copyTo(Pixels destination) {
    if (destination instanceof DevicePixels device) {
      device.memory().session().run("upload", call -> upload(call.transfers(), device));
      return;
    }
    HostPixels host = (HostPixels) destination;
    host.requireWritable();
    whileOpen(
        () -> host.whileOpen(() -> (overlaps(host) ? copy() : this).copyRows(0, host, 0, height)));
  }

  @Override
  public void requireWritable() {
    if (storage.isReadOnly()) {
      throw new IllegalArgumentException(
          "the destination is read-only: it views a read-only buffer, or is a converted copy of a"
              + " BufferedImage");
    }
  }

  /** Of direct storage. */
  long address() {
    return ForeignMemory.addressOf((ByteBuffer) storage);
  }

  /** Copies rows to an image that is as wide. */
  void copyRows(int firstRow, HostPixels to, int toRow, int rows) {
    int rowBytes = rowBytes();
    if (stride == rowBytes && to.stride == rowBytes) {
      copyBytes(storage, firstRow * rowBytes, to.storage, toRow * rowBytes, rows * rowBytes);
    } else {
      for (int i = 0; i < rows; i++) {
        copyBytes(storage, (firstRow + i) * stride, to.storage, (toRow + i) * to.stride, rowBytes);
      }
    }
  }

  private void upload(Transfers transfers, DevicePixels destination) {
    transfers.upload(this, transfers.output(destination, false));
  }

  private HostPixels copy() {
    HostPixels copy =
        view(ByteBuffer.allocate(rowBytes() * height), width, height, rowBytes(), pixelBytes);
    copyRows(0, copy, 0, height);
    return copy;
  }

  private void whileOpen(Runnable work) {
    if (pinned == null) {
      work.run();
    } else {
      pinned
          .memory()
          .whileOpen(
              memory -> {
                work.run();
                return memory;
              });
    }
  }

  private static void copyBytes(Buffer from, int fromByte, Buffer to, int toByte, int bytes) {
    Buffer typed = from instanceof ByteBuffer ? to : from;
    if (typed instanceof ByteBuffer) {
      ((ByteBuffer) to).put(toByte, (ByteBuffer) from, fromByte, bytes);
      return;
    }
    Buffer source = sliceAs(typed, from, fromByte, bytes);
    Buffer target = sliceAs(typed, to, toByte, bytes);
    if (target instanceof ShortBuffer shorts) {
      shorts.put((ShortBuffer) source);
    } else if (target instanceof IntBuffer ints) {
      ints.put((IntBuffer) source);
    } else {
      ((FloatBuffer) target).put((FloatBuffer) source);
    }
  }

  /** Some bytes of a buffer, as the same kind of buffer as {@code typed}. */
  private static Buffer sliceAs(Buffer typed, Buffer buffer, int firstByte, int bytes) {
    Buffer slice = buffer.slice(firstByte / elementBytes(buffer), bytes / elementBytes(buffer));
    if (!(slice instanceof ByteBuffer raw)) {
      return slice;
    }
    raw.order(ByteOrder.nativeOrder());
    if (typed instanceof ShortBuffer) {
      return raw.asShortBuffer();
    }
    return typed instanceof IntBuffer ? raw.asIntBuffer() : raw.asFloatBuffer();
  }

  private static int elementBytes(Buffer buffer) {
    if (buffer instanceof ByteBuffer) {
      return 1;
    }
    return buffer instanceof ShortBuffer ? Short.BYTES : Integer.BYTES;
  }
}
