package org.oclvision;

import org.jspecify.annotations.Nullable;

/** The work does not fit in the device's memory. The accelerator stays usable. */
public final class OutOfDeviceMemoryException extends OclVisionException {
  private static final long serialVersionUID = 1;

  public OutOfDeviceMemoryException(String message, @Nullable String status) {
    super(message, status, null);
  }
}
