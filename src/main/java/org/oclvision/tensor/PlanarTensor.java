package org.oclvision.tensor;

import java.nio.Buffer;
import java.util.Objects;
import org.oclvision.Accelerator;
import org.oclvision.DeviceBuffer;
import org.oclvision.ElementType;
import org.oclvision.PixelImage;
import org.oclvision.internal.Call;
import org.oclvision.internal.DeviceElements;
import org.oclvision.internal.DevicePixels;
import org.oclvision.internal.Internals;
import org.oclvision.internal.bindings.Region;
import org.oclvision.internal.launch.Arguments;
import org.oclvision.internal.launch.ElementsArgument;

/**
 * Floats in NCHW order in a buffer, as Caffe and ONNX have them.
 *
 * <p>Items and channels are views that share this tensor's memory. They need no closing, and are
 * usable until the memory's owner is closed.
 */
public final class PlanarTensor extends DeviceTensor {
  static {
    Arguments.register(PlanarTensor.class, tensor -> new ElementsArgument(tensor.items, tensor));
  }

  /** A row for each item of the batch. */
  private final DeviceElements items;

  private final boolean ownsMemory;

  private PlanarTensor(TensorShape shape, DeviceElements items, boolean ownsMemory) {
    super(items.rows().memory().session(), shape);
    this.items = items;
    this.ownsMemory = ownsMemory;
  }

  /** A new tensor, whose values are undefined until they are written. */
  public static PlanarTensor allocate(Accelerator accelerator, TensorShape shape) {
    DeviceElements items =
        DeviceElements.allocate(
            Internals.session(accelerator),
            ElementType.FLOAT32,
            shape.itemSize(),
            shape.batch(),
            "tensor");
    return new PlanarTensor(shape, items, true);
  }

  /** A new tensor with these values, which are in NCHW order. */
  public static PlanarTensor upload(Accelerator accelerator, TensorShape shape, float[] values) {
    return Internals.fill(allocate(accelerator, shape), tensor -> tensor.write(values));
  }

  /** Views a buffer of exactly as many floats as the shape has. */
  public static PlanarTensor of(DeviceBuffer buffer, TensorShape shape) {
    if (buffer.elementType() != ElementType.FLOAT32 || buffer.length() != shape.size()) {
      throw new IllegalArgumentException(
          "a " + buffer + " is not the floats of a tensor of " + shape);
    }
    DevicePixels run = Arguments.memoryOf(buffer);
    int width = shape.itemSize();
    DevicePixels rows =
        new DevicePixels(
            run.memory(), run.offset(), width, shape.batch(), width * Float.BYTES, Float.BYTES);
    return new PlanarTensor(shape, new DeviceElements(rows, ElementType.FLOAT32), false);
  }

  /** A view of one item of the batch. */
  public PlanarTensor item(int index) {
    return view(Objects.checkIndex(index, shape().batch()), 1, 0, shape().channels());
  }

  /** A view of one channel of every item. */
  public PlanarTensor channel(int index) {
    return channels(index, 1);
  }

  /** A view of some channels of every item. */
  public PlanarTensor channels(int first, int count) {
    Objects.checkFromIndexSize(first, count, shape().channels());
    return view(0, shape().batch(), first, count);
  }

  @Override
  public void close() {
    if (ownsMemory) {
      rows().memory().close();
    }
  }

  DevicePixels rows() {
    return items.rows();
  }

  @Override
  String kind() {
    return "PlanarTensor";
  }

  @Override
  void upload(Buffer values) {
    items.write(values);
  }

  @Override
  void download(Buffer destination) {
    items.read(destination);
  }

  @Override
  void normalize(Call call, PixelImage image, int[] normalization, int item) {
    DevicePixels row = item(item).rows();
    Region planes = call.write(row);
    TensorPrograms.of(session())
        .planar(call)
        .imageToPlanes(
            call.job(), call.readApartFrom(Internals.pixels(image), row), normalization, planes);
  }

  @Override
  void copy(Call call, DeviceTensor destination) {
    if (destination instanceof ImageTensor texels) {
      texels.pack(call, call.read(rows()), true);
    } else {
      DevicePixels target = ((PlanarTensor) destination).rows();
      call.job().copy(call.readApartFrom(rows(), target), call.write(target));
    }
  }

  @Override
  void operate(Call call, Operation.Step step, DeviceTensor second, DeviceTensor destination) {
    DevicePixels target = ((PlanarTensor) destination).rows();
    Region first = operand(call, target);
    Region other = second == this ? first : ((PlanarTensor) second).operand(call, target);
    TensorPrograms.of(session())
        .planar(call)
        .operateOnPlanes(
            call.job(),
            step.operation().code(),
            step.a(),
            step.b(),
            first,
            other,
            call.write(target));
  }

  /** In place is safe only when each value is read by the work-item that overwrites it. */
  private Region operand(Call call, DevicePixels target) {
    return rows().equals(target) ? call.read(target) : call.readApartFrom(rows(), target);
  }

  private PlanarTensor view(int firstItem, int batch, int firstChannel, int channels) {
    TensorShape part = new TensorShape(batch, channels, shape().height(), shape().width());
    return new PlanarTensor(
        part,
        items.region(firstChannel * part.planeSize(), firstItem, part.itemSize(), batch),
        false);
  }
}
