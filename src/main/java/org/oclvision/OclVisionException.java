package org.oclvision;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A device, its driver or a file failed. Wrong arguments are an {@link IllegalArgumentException}
 * instead, and use after close an {@link IllegalStateException}.
 */
public class OclVisionException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final @Nullable String status;

  public OclVisionException(String message) {
    this(message, null, null);
  }

  public OclVisionException(String message, @Nullable String status, @Nullable Throwable cause) {
    super(message, cause);
    this.status = status;
  }

  /** OpenCL's name for the failure, such as {@code CL_OUT_OF_RESOURCES}, if OpenCL reported it. */
  public Optional<String> status() {
    return Optional.ofNullable(status);
  }
}
