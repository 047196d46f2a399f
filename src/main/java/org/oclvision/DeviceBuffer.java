package org.oclvision;

import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import org.oclvision.internal.DeviceElements;
import org.oclvision.internal.launch.Arguments;
import org.oclvision.internal.launch.ElementsArgument;

/**
 * Numbers of one type in an accelerator's memory. Calls on it run in the order in which they were
 * made.
 *
 * <p>Reads and writes take exactly {@link #length()} elements; for fewer, use a {@link #slice}. A
 * {@code ByteBuffer} serves every element type: it must have the machine's byte order, is used from
 * its position to its limit, and keeps its position.
 */
public final class DeviceBuffer implements DeviceData {
  static {
    Arguments.register(DeviceBuffer.class, buffer -> new ElementsArgument(buffer.elements, buffer));
  }

  private final DeviceElements elements;
  private final boolean ownsMemory;

  DeviceBuffer(DeviceElements elements, boolean ownsMemory) {
    this.elements = elements;
    this.ownsMemory = ownsMemory;
  }

  public ElementType elementType() {
    return elements.elementType();
  }

  /** In elements. */
  public int length() {
    return elements.count();
  }

  /** A view of some elements. It needs no closing, and is usable until this buffer is closed. */
  public DeviceBuffer slice(int first, int length) {
    if (first < 0 || length < 1 || length > length() - first) {
      throw new IllegalArgumentException(
          length + " elements from " + first + " on are not inside a " + this);
    }
    return new DeviceBuffer(elements.region(first, 0, length, 1), false);
  }

  public void write(float[] values) {
    elements.write(FloatBuffer.wrap(values));
  }

  public void write(int[] values) {
    elements.write(IntBuffer.wrap(values));
  }

  public void write(ByteBuffer values) {
    elements.write(values);
  }

  public void read(float[] destination) {
    elements.read(FloatBuffer.wrap(destination));
  }

  public void read(int[] destination) {
    elements.read(IntBuffer.wrap(destination));
  }

  public void read(ByteBuffer destination) {
    elements.read(destination);
  }

  /** A copy of a buffer of floats. */
  public float[] toFloatArray() {
    float[] values = new float[length()];
    read(values);
    return values;
  }

  /** A copy of a buffer of 32-bit integers. */
  public int[] toIntArray() {
    int[] values = new int[length()];
    read(values);
    return values;
  }

  /** Copies the elements to a buffer of the same type and length, which may overlap this one. */
  public void copyTo(DeviceBuffer destination) {
    if (elementType() != destination.elementType() || length() != destination.length()) {
      throw new IllegalArgumentException("cannot copy a " + this + " to a " + destination);
    }
    elements.rows().copyTo(destination.elements.rows());
  }

  @Override
  public void close() {
    if (ownsMemory) {
      elements.rows().memory().close();
    }
  }

  @Override
  public String toString() {
    return "DeviceBuffer of " + length() + " " + elementType();
  }
}
