package org.oclvision.net;

import java.nio.FloatBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.bytedeco.opencl._cl_mem;
import org.bytedeco.opencl.global.OpenCL;
import org.oclvision.Accelerator;
import org.oclvision.DeviceBuffer;
import org.oclvision.DeviceData;
import org.oclvision.ElementType;
import org.oclvision.OpenClInterop;
import org.oclvision.PixelImage;
import org.oclvision.internal.DeviceElements;
import org.oclvision.internal.DevicePixels;
import org.oclvision.internal.ForeignMemory;
import org.oclvision.internal.Internals;
import org.oclvision.internal.MappedFiles;
import org.oclvision.internal.launch.Arguments;
import org.oclvision.internal.launch.ElementsArgument;
import org.oclvision.net.caffe.WeightsFile;
import org.oclvision.net.graph.Constant;
import org.oclvision.net.graph.LayerException;
import org.oclvision.net.graph.Shape;
import org.oclvision.tensor.Normalization;
import org.oclvision.tensor.PlanarTensor;
import org.oclvision.tensor.TensorShape;

/**
 * Row-major floats of any shape, with Caffe's contract: they are on the device, on the host or
 * both, and each side is brought up to date when it is asked for. A kernel takes a blob as a {@code
 * global float*}.
 *
 * <p>Axis 0 is the batch and axis 1 the channels. Items, channels and reshapes are views: they need
 * no closing, and are usable until the memory's owner is closed. Any number of threads may read a
 * blob at once.
 */
public final class Blob implements DeviceData {
  static {
    Arguments.register(
        Blob.class,
        blob -> {
          // This is also the way to its cl_mem, which the caller may keep.
          DevicePixels rows = Arguments.memoryOf(blob.deviceData());
          return new ElementsArgument(new DeviceElements(rows, ElementType.FLOAT32), blob);
        });
  }

  private final SyncedMemory memory;
  private final Shape shape;
  private final PlanarTensor tensor;
  private final boolean ownsMemory;

  private Blob(SyncedMemory memory, Shape shape, PlanarTensor tensor, boolean ownsMemory) {
    this.memory = memory;
    this.shape = shape;
    this.tensor = tensor;
    this.ownsMemory = ownsMemory;
  }

  /** A new blob, whose values are undefined until they are written. */
  public static Blob allocate(Accelerator accelerator, List<Integer> shape) {
    return allocate(accelerator, checked(shape));
  }

  public static Blob allocate(Accelerator accelerator, int... shape) {
    return allocate(accelerator, boxed(shape));
  }

  static Blob allocate(Accelerator accelerator, Shape shape) {
    return whole(
        accelerator.allocateBuffer(ElementType.FLOAT32, shape.count()), shape, false, true);
  }

  /** A new blob with these values. */
  public static Blob upload(Accelerator accelerator, float[] values, int... shape) {
    return Internals.fill(allocate(accelerator, shape), blob -> blob.write(values));
  }

  /**
   * Reads one of Caffe's .binaryproto files, such as a mean image.
   *
   * @throws org.oclvision.BadFileException if it is not one
   */
  public static Blob readBinaryProto(Accelerator accelerator, Path file) {
    Constant stored = MappedFiles.read(file, () -> WeightsFile.readBlob(file));
    return Internals.fill(
        allocate(accelerator, stored.shape()), blob -> blob.write(stored.floats()));
  }

  /** Views a buffer of exactly as many floats as the shape has. */
  public static Blob of(DeviceBuffer buffer, int... shape) {
    return whole(buffer, checked(boxed(shape)), true, false);
  }

  /**
   * Views the first floats of what an OpenCL Caffe's {@code gpu_data()} returns, or {@link
   * #devicePointer}: a {@code cl_mem} of this accelerator's context. It is retained, not copied,
   * until the result is closed. The pointer is taken on trust: a wrong one can crash the JVM.
   */
  public static Blob adopt(Accelerator accelerator, long devicePointer, int... shape) {
    Shape checked = checked(boxed(shape));
    _cl_mem handle = new _cl_mem(ForeignMemory.pointer(devicePointer));
    DeviceBuffer buffer = OpenClInterop.adoptBuffer(accelerator, handle, ElementType.FLOAT32);
    try {
      // Caffe keeps a blob's larger buffer when it shrinks.
      PlanarTensor first = PlanarTensor.of(buffer.slice(0, checked.count()), asImage(checked));
      return new Blob(new SyncedMemory(buffer, true), checked, first, true);
    } catch (RuntimeException e) {
      buffer.close();
      throw e;
    }
  }

  private static Blob whole(DeviceBuffer buffer, Shape shape, boolean shared, boolean owned) {
    PlanarTensor tensor = PlanarTensor.of(buffer, asImage(shape));
    return new Blob(new SyncedMemory(buffer, shared), shape, tensor, owned);
  }

  public List<Integer> shape() {
    return shape.toList();
  }

  /** Negative axes count from the last. */
  public int size(int axis) {
    return shape.size(Objects.checkIndex(axis < 0 ? axis + shape.rank() : axis, shape.rank()));
  }

  /** The number of values. */
  public int count() {
    return shape.count();
  }

  /** Replaces all the values. */
  public void write(float[] values) {
    onDevice(true).write(values);
  }

  /** Fills one item of an NCHW blob from an image of the same width and height. */
  public void write(int item, PixelImage image, Normalization normalization) {
    onDevice(true).write(item, image, normalization);
  }

  /** Takes an array of exactly {@link #count} floats. */
  public void read(float[] destination) {
    onDevice(false).read(destination);
  }

  /** A copy of the values. */
  public float[] toArray() {
    return onDevice(false).toArray();
  }

  /** Multiplies every value in place, on the device. */
  public void scale(float factor) {
    onDevice(true).scale(factor);
  }

  /**
   * Caffe's {@code cpu_data()}: a read-only view of the host's side, downloaded if the device's is
   * newer. Ask again after the blob has changed on the device.
   *
   * @throws IllegalStateException for a channel of several items, which has gaps
   */
  public FloatBuffer hostData() {
    return onHost(false).asReadOnlyBuffer();
  }

  /**
   * Caffe's {@code mutable_cpu_data()}: like {@link #hostData}, and what you write is uploaded when
   * the device next needs it. Ask again before you write after that.
   */
  public FloatBuffer mutableHostData() {
    return onHost(true);
  }

  /**
   * The device's side, up to date, to read or change. Axes that are missing have size 1, and those
   * after the fourth are part of the width. Ask again after {@link #mutableHostData}.
   */
  public PlanarTensor deviceData() {
    memory.share();
    return tensor;
  }

  /**
   * Caffe's {@code mutable_gpu_data()}: a pointer that is really a {@code cl_mem}, and is valid
   * while the blob is open. {@link OpenClInterop} says how to keep your commands in order.
   *
   * @throws IllegalStateException for a view that starts inside its buffer or has gaps; {@link
   *     OpenClInterop#retainMemory} and {@link OpenClInterop#offsetOf} serve those
   */
  public long devicePointer() {
    if (firstElement() != 0 || OpenClInterop.offsetOf(memory.device()) != 0) {
      throw new IllegalStateException("this view of a blob does not start where its cl_mem does");
    }
    _cl_mem handle = OpenClInterop.retainMemory(deviceData());
    OpenCL.clReleaseMemObject(handle);
    return handle.address();
  }

  /** A view of one item of the batch. */
  public Blob item(int index) {
    PlanarTensor item = tensor.item(index);
    return new Blob(memory, shape.rank() == 0 ? shape : shape.with(0, 1), item, false);
  }

  /** A view of one channel of every item. */
  public Blob channel(int index) {
    return channels(index, 1);
  }

  /** A view of some channels of every item. */
  public Blob channels(int first, int count) {
    PlanarTensor channels = tensor.channels(first, count);
    return new Blob(memory, shape.rank() < 2 ? shape : shape.with(1, count), channels, false);
  }

  /** A view of the same values in another shape. */
  public Blob reshape(int... sizes) {
    Shape target = checked(boxed(sizes));
    if (target.count() != count()) {
      throw new IllegalArgumentException("a " + this + " cannot become " + target);
    }
    DeviceBuffer run = memory.device().slice(firstElement(), count());
    return new Blob(memory, target, PlanarTensor.of(run, asImage(target)), false);
  }

  @Override
  public void close() {
    if (ownsMemory) {
      memory.close();
      memory.device().close();
    }
  }

  @Override
  public String toString() {
    return "Blob of " + shape;
  }

  Shape exactShape() {
    return shape;
  }

  DevicePixels rowsToRead() {
    return Arguments.memoryOf(onDevice(false));
  }

  DevicePixels rowsToWrite() {
    return Arguments.memoryOf(onDevice(true));
  }

  static Shape checked(List<Integer> sizes) {
    if (sizes.stream().anyMatch(size -> size < 1)) {
      throw new IllegalArgumentException("a blob's sizes must be positive, unlike " + sizes);
    }
    try {
      return Shape.of(sizes);
    } catch (LayerException e) {
      throw new IllegalArgumentException(e.problem(), e);
    }
  }

  private PlanarTensor onDevice(boolean changing) {
    memory.toDevice(changing);
    return tensor;
  }

  private FloatBuffer onHost(boolean changing) {
    int first = firstElement();
    return memory.onHost(changing).slice(first, count());
  }

  /** Where it starts in its memory, if it has no gaps. */
  private int firstElement() {
    DevicePixels rows = Arguments.memoryOf(tensor);
    if (!rows.isDense()) {
      throw new IllegalStateException(
          "the channels of several items have gaps; take item(n) first, or use toArray()");
    }
    return (rows.offset() - Arguments.memoryOf(memory.device()).offset()) / Float.BYTES;
  }

  private static TensorShape asImage(Shape shape) {
    Shape image = shape.extended(Math.max(4, shape.rank()));
    return new TensorShape(
        image.size(0), image.size(1), image.size(2), image.count(3, image.rank()));
  }

  private static List<Integer> boxed(int[] sizes) {
    return Arrays.stream(sizes).boxed().toList();
  }
}
