package org.oclvision;

/**
 * How kernels divide their work. Every schedule computes the same thing, and a device takes its own
 * unless {@link AcceleratorOptions.Builder#schedule} forces another.
 */
public enum Schedule {
  /** Wide vectors and long loops. */
  CPU,
  /** Tiles in local memory, in portable OpenCL C. */
  GPU,
  /**
   * The GPU schedule with inline PTX where that is faster. It needs NVIDIA's own driver and compute
   * capability 8.0 or later.
   */
  NVIDIA
}
