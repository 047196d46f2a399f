package org.oclvision.tensor;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.oclvision.ComputeDevice;
import org.oclvision.internal.Call;
import org.oclvision.internal.DevicePixels;
import org.oclvision.internal.Pixels;
import org.oclvision.internal.Resource;
import org.oclvision.internal.Session;
import org.oclvision.internal.bindings.Memory;

/**
 * The memory of an image tensor: an Image2D where the device has one so large, or else a buffer.
 */
final class Texels {
  private final DevicePixels pixels;
  private final boolean image;
  private final boolean half;
  private @Nullable Resource<Memory> spareImage;

  Texels(Session session, TensorShape shape, Precision precision, boolean imageAllowed) {
    int columns = shape.width() * ((shape.channels() + 3) / 4);
    int rows = shape.batch() * shape.height();
    int texelBytes = 4 * precision.elementType().bytes();
    long bytes = (long) columns * rows * texelBytes;
    if (bytes > Pixels.MAX_BYTES) {
      throw new IllegalArgumentException(
          "the texels of a tensor of "
              + shape
              + " are past the limit of "
              + Pixels.MAX_BYTES
              + " bytes");
    }
    session.requireAllocatable(bytes, "the tensor");
    ComputeDevice device = session.device();
    half = precision == Precision.FLOAT16;
    image = imageAllowed && columns <= device.maxImageWidth() && rows <= device.maxImageHeight();
    Resource<Memory> memory =
        session.call(
            "allocating a tensor",
            call ->
                call.own(
                    image
                        ? Memory.createImage(call.context(), columns, rows, half)
                        : Memory.create(call.context(), bytes),
                    "tensor"));
    pixels = new DevicePixels(memory, 0, columns, rows, columns * texelBytes, texelBytes);
  }

  /** Of an image, only the size and the identity mean anything. */
  DevicePixels pixels() {
    return pixels;
  }

  boolean isImage() {
    return image;
  }

  /** Those of kernels/common/tensor.h. */
  Map<String, Integer> defines() {
    return Map.of("TENSOR_IMAGE", image ? 1 : 0, "TENSOR_HALF", half ? 1 : 0);
  }

  Memory use(Call call) {
    return call.use(pixels.memory());
  }

  /** For a kernel that also writes this image. The copy's memory is kept for the next time. */
  Memory copyOfImage(Call call) {
    Memory original = use(call);
    Memory copy = call.use(spareImage(call));
    call.job().copyImage(original, copy);
    return copy;
  }

  void close() {
    // Once this returns no call is left that could make the spare image.
    pixels.memory().close();
    synchronized (this) {
      if (spareImage != null) {
        spareImage.close();
      }
    }
  }

  private synchronized Resource<Memory> spareImage(Call call) {
    if (spareImage == null) {
      spareImage =
          call.keep(
              Memory.createImage(call.context(), pixels.width(), pixels.height(), half), "tensor");
    }
    return spareImage;
  }
}
