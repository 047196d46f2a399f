package org.oclvision;

/**
 * An image, buffer or tensor in an accelerator's memory, which a {@link ComputeKernel} takes and
 * {@link OpenClInterop} hands out. Only the library's own classes implement it.
 */
public interface DeviceData extends AutoCloseable {
  /** Releases the memory once the device is done with it. Repeatable; a view ignores it. */
  @Override
  void close();
}
