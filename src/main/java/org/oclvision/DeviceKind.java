package org.oclvision;

/** What sort of hardware a device is. */
public enum DeviceKind {
  GPU,
  CPU,
  /** What OpenCL calls an accelerator. */
  FPGA,
  /** Custom devices, and simulators that claim to be of every kind. */
  OTHER
}
