package org.oclvision;

import java.util.List;

/**
 * An OpenCL device, as its driver describes it.
 *
 * @param index the position in {@link Accelerator#devices()}
 * @param version the OpenCL version that the device supports, with the vendor's additions
 * @param languageVersion the same for OpenCL C
 * @param maxAllocationBytes the size of the largest single buffer
 * @param alignmentBytes what the origin of a sub-buffer must be a multiple of
 * @param maxImageWidth of an OpenCL Image2D; zero where the device has no images
 * @param sharesHostMemory whether the device works in the host's memory, as CPUs and integrated
 *     GPUs do
 * @param hasExactSqrt whether single-precision division and square root can be correctly rounded
 */
public record ComputeDevice(
    int index,
    String name,
    DeviceKind kind,
    String vendor,
    String platform,
    String platformVersion,
    String version,
    String languageVersion,
    String driverVersion,
    int computeUnits,
    long globalMemoryBytes,
    long maxAllocationBytes,
    long localMemoryBytes,
    int maxWorkGroupSize,
    int alignmentBytes,
    int maxImageWidth,
    int maxImageHeight,
    SharedVirtualMemory sharedVirtualMemory,
    boolean sharesHostMemory,
    boolean hasCompiler,
    boolean hasDoubles,
    boolean hasExactSqrt,
    List<String> extensions) {

  /** The finest level of OpenCL 2's shared virtual memory that a device offers. */
  public enum SharedVirtualMemory {
    NONE,
    COARSE_BUFFERS,
    FINE_BUFFERS,
    FINE_SYSTEM
  }

  public ComputeDevice {
    extensions = List.copyOf(extensions);
  }

  public boolean hasImages() {
    return maxImageWidth > 0;
  }

  @Override
  public String toString() {
    return index + ": " + name + " (" + kind + ", " + platform + ")";
  }
}
