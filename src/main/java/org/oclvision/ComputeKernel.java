package org.oclvision;

import org.oclvision.internal.launch.Launcher;

/** One kernel of a {@link ComputeProgram}. Thread-safe. */
public final class ComputeKernel {
  private final ComputeProgram program;
  private final Launcher launcher;

  ComputeKernel(ComputeProgram program, Launcher launcher) {
    this.program = program;
    this.launcher = launcher;
  }

  public ComputeProgram program() {
    return program;
  }

  /**
   * Checks the arguments against the kernel's signature, and runs it. With a host image among them
   * this waits for the result; otherwise it returns at once, and later calls see the result.
   *
   * <ul>
   *   <li>A {@code Byte}, {@code Short}, {@code Integer}, {@code Long}, {@code Float} or {@code
   *       Double} is a scalar of that size; an {@code int[]} or {@code float[]} a vector such as
   *       {@code int2}; a {@code ByteBuffer} the bytes of a struct.
   *   <li>A {@link DeviceBuffer} or planar tensor is a pointer to its first element.
   *   <li>A {@link PixelImage} is two parameters: {@code global uchar*} and {@code Layout}.
   *   <li>An image tensor is an {@code image2d_t} or a pointer, then optionally a {@code
   *       TensorShape}.
   *   <li>{@link LocalMemory} is a {@code local} pointer.
   * </ul>
   *
   * <p>A {@code const} or {@code read_only} parameter keeps the values from before the launch, even
   * when the kernel writes the same memory through another parameter. Memory for two writable
   * parameters is either the same view or has no byte in common.
   *
   * @throws IllegalArgumentException if the arguments do not fit; nothing has run then
   */
  public void run(WorkSize size, Object... arguments) {
    launcher.run(size, arguments);
  }

  /** The signature, as in {@code scale(global float* values, float factor)}. */
  @Override
  public String toString() {
    return launcher.toString();
  }
}
