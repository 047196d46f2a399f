package org.oclvision.cli.bench;

/** A back end cannot run here. Inside {@link Section#ifPresent}, that costs one line. */
public final class AbsentException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public AbsentException(String reason) {
    super(reason);
  }
}
