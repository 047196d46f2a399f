package org.oclvision.benchmarks;

import org.oclvision.Accelerator;
import org.oclvision.ComputeDevice;
import org.oclvision.DeviceKind;
import org.oclvision.cli.support.Owner;

/** The device and everything else that one measurement holds, which closes newest first. */
final class Scope extends Owner {
  private final Accelerator shared;
  private final Accelerator gpu;

  Scope(Accelerator shared) {
    this(shared, shared);
  }

  /** Takes charge of {@code own}, if that is another accelerator. */
  Scope(Accelerator shared, Accelerator own) {
    this.shared = shared;
    this.gpu = own.equals(shared) ? shared : own(own);
  }

  /** For the work that is measured. */
  Accelerator gpu() {
    return gpu;
  }

  /** For preparations whose memory must not count. */
  Accelerator helper() {
    return shared;
  }

  ComputeDevice device() {
    return gpu.device();
  }

  boolean isOnGpu() {
    return device().kind() == DeviceKind.GPU;
  }

  /** A call, and then a wait for the device. */
  Runnable finishing(Runnable call) {
    return () -> {
      call.run();
      gpu.finish();
    };
  }
}
