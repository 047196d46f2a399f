package org.oclvision;

/** Why an {@link AcceleratorPool} no longer uses a device. */
public record DeviceFailure(ComputeDevice device, RuntimeException cause) {}
