package org.oclvision.internal;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import java.util.ArrayList;
import java.util.List;
import org.oclvision.ElementType;

/** Numbers on the device, in one row or several. On the host they lie without gaps. */
public record DeviceElements(DevicePixels rows, ElementType elementType) {
  /** Transfers overlap row by row, so a long run is folded into rows of this many elements. */
  private static final int FOLDED_WIDTH = 1 << 14;

  /** {@code description} names the memory in errors. */
  public static DeviceElements allocate(
      Session session, ElementType elementType, int width, int height, String description) {
    checkedCount(elementType, (long) width * height);
    return new DeviceElements(
        DevicePixels.allocate(session, width, height, elementType.bytes(), description),
        elementType);
  }

  /** The count, if there can be so many elements. */
  public static int checkedCount(ElementType elementType, long count) {
    int most = Pixels.MAX_BYTES / elementType.bytes();
    if (count < 1 || count > most) {
      throw new IllegalArgumentException(
          "a buffer holds 1 to %s %s elements, not %s".formatted(most, elementType, count));
    }
    return (int) count;
  }

  /** Views a ByteBuffer, or a wrapped float or int array, that has exactly these elements. */
  public static HostPixels onHost(Buffer host, ElementType elementType, int width, int height) {
    int elementBytes = elementType.bytes();
    long needed = (long) width * height;
    if (host instanceof ByteBuffer bytes) {
      HostPixels.requireNativeOrder(bytes, elementBytes, elementType);
      requireSize(needed * elementBytes, host, "bytes");
    } else {
      boolean floats = host instanceof FloatBuffer;
      if (elementBytes != Integer.BYTES || floats != (elementType == ElementType.FLOAT32)) {
        throw new IllegalArgumentException(
            "an array of "
                + (floats ? "floats" : "ints")
                + " does not go with "
                + elementType
                + " elements");
      }
      requireSize(needed, host, "elements");
    }
    return HostPixels.view(host, width, height, width * elementBytes, elementBytes);
  }

  public int count() {
    return rows.width() * rows.height();
  }

  public DeviceElements region(int x, int y, int width, int height) {
    return new DeviceElements(rows.region(x, y, width, height), elementType);
  }

  /** Takes what {@link #onHost} does. */
  public void write(Buffer host) {
    HostPixels all = onHost(host, elementType, count(), 1);
    rows.memory()
        .session()
        .run(
            "upload",
            call -> {
              for (Part part : parts(all)) {
                call.transfers().upload(part.host(), call.write(part.device()));
              }
            });
  }

  /** Takes what {@link #onHost} does. */
  public void read(Buffer host) {
    HostPixels all = onHost(host, elementType, count(), 1);
    all.requireWritable();
    rows.memory()
        .session()
        .run(
            "download",
            call -> {
              for (Part part : parts(all)) {
                call.transfers().download(call.read(part.device()), part.host());
              }
            });
  }

  private record Part(HostPixels host, DevicePixels device) {}

  private List<Part> parts(HostPixels all) {
    if (!rows.isDense()) {
      return List.of(new Part(folded(all, 0, rows.width(), rows.height()), rows));
    }
    List<Part> parts = new ArrayList<>();
    int rest = count() % FOLDED_WIDTH;
    if (count() > rest) {
      parts.add(densePart(all, 0, FOLDED_WIDTH, count() / FOLDED_WIDTH));
    }
    if (rest > 0) {
      parts.add(densePart(all, count() - rest, rest, 1));
    }
    return parts;
  }

  private Part densePart(HostPixels all, int first, int width, int height) {
    int bytes = elementType.bytes();
    return new Part(
        folded(all, first, width, height),
        new DevicePixels(
            rows.memory(), rows.offset() + first * bytes, width, height, width * bytes, bytes));
  }

  private static HostPixels folded(HostPixels all, int first, int width, int height) {
    Buffer run = all.region(first, 0, width * height, 1).storage();
    return HostPixels.view(run, width, height, width * all.pixelBytes(), all.pixelBytes());
  }

  private static void requireSize(long needed, Buffer host, String unit) {
    if (host.remaining() != needed) {
      throw new IllegalArgumentException(
          "exactly %s %s are needed, and %s were given".formatted(needed, unit, host.remaining()));
    }
  }
}
