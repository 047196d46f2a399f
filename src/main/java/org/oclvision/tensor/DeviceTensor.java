package org.oclvision.tensor;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import java.util.Objects;
import org.oclvision.DeviceData;
import org.oclvision.PixelImage;
import org.oclvision.internal.Call;
import org.oclvision.internal.Session;

/**
 * A tensor in an accelerator's memory. Calls on it run in the order in which they were made, and
 * only those that involve host memory wait. Any number of threads may read it at once.
 *
 * <p>On the host its values are exactly {@code shape().size()} floats: in NHWC order for an {@link
 * ImageTensor}, and in NCHW order for a {@link PlanarTensor}. A {@code ByteBuffer} must have the
 * machine's byte order, is used from its position to its limit, and keeps its position.
 */
public abstract sealed class DeviceTensor implements DeviceData permits ImageTensor, PlanarTensor {
  private final Session session;
  private final TensorShape shape;

  DeviceTensor(Session session, TensorShape shape) {
    this.session = session;
    this.shape = shape;
  }

  public final TensorShape shape() {
    return shape;
  }

  public final void write(float[] values) {
    upload(FloatBuffer.wrap(values));
  }

  public final void write(ByteBuffer values) {
    upload(values);
  }

  /** Fills one item of the batch from an image of the same width and height. */
  public final void write(int item, PixelImage image, Normalization normalization) {
    Objects.checkIndex(item, shape.batch());
    if (image.width() != shape.width()
        || image.height() != shape.height()
        || normalization.order().count() != shape.channels()) {
      throw new IllegalArgumentException(
          "a " + image + " as " + normalization.order() + " does not fit a " + this);
    }
    int[] words = normalization.toWords(image.format());
    session.run("converting an image", call -> normalize(call, image, words, item));
  }

  public final void read(float[] destination) {
    download(FloatBuffer.wrap(destination));
  }

  public final void read(ByteBuffer destination) {
    download(destination);
  }

  /** A copy of the values. */
  public final float[] toArray() {
    float[] values = new float[shape.size()];
    read(values);
    return values;
  }

  /** Copies the values to a tensor of the same shape and of any kind, storage and precision. */
  public final void copyTo(DeviceTensor destination) {
    if (!shape.equals(destination.shape)) {
      throw new IllegalArgumentException("cannot copy a " + this + " to a " + destination);
    }
    session.run("converting a tensor", call -> copy(call, destination));
  }

  /** Multiplies every value, in place. */
  public final void scale(float factor) {
    apply(UnaryOperation.scale(factor));
  }

  /** Replaces every value with its result. */
  public final void apply(UnaryOperation operation) {
    apply(operation, this);
  }

  /** Writes the results to a tensor that is stored like this one, or to this one. */
  public final void apply(UnaryOperation operation, DeviceTensor destination) {
    run(operation.step(), this, destination);
  }

  /** Replaces every value with the result for it and for {@code second}'s value. */
  public final void apply(BinaryOperation operation, DeviceTensor second) {
    apply(operation, second, this);
  }

  /** All three tensors are stored alike, and any of them may be the same. */
  public final void apply(
      BinaryOperation operation, DeviceTensor second, DeviceTensor destination) {
    run(operation.step(), second, destination);
  }

  @Override
  public final String toString() {
    return kind() + " of " + shape;
  }

  final Session session() {
    return session;
  }

  /** Equal for tensors that are stored alike. */
  abstract String kind();

  abstract void upload(Buffer values);

  abstract void download(Buffer destination);

  abstract void normalize(Call call, PixelImage image, int[] normalization, int item);

  abstract void copy(Call call, DeviceTensor destination);

  /** The other two are of this one's kind and shape. */
  abstract void operate(
      Call call, Operation.Step step, DeviceTensor second, DeviceTensor destination);

  private void run(Operation.Step step, DeviceTensor second, DeviceTensor destination) {
    requireAlike(second);
    requireAlike(destination);
    session.run("an element-wise operation", call -> operate(call, step, second, destination));
  }

  private void requireAlike(DeviceTensor other) {
    if (!shape.equals(other.shape) || !kind().equals(other.kind())) {
      throw new IllegalArgumentException(
          "an element-wise operation cannot mix a " + this + " with a " + other);
    }
  }
}
