package org.oclvision;

import org.jspecify.annotations.Nullable;

/** No usable device matches the request. The message lists the devices, or says what to install. */
public final class NoDeviceException extends OclVisionException {
  private static final long serialVersionUID = 1;

  public NoDeviceException(String message, @Nullable Throwable cause) {
    super(message, null, cause);
  }
}
