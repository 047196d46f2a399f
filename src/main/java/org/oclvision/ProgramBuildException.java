package org.oclvision;

/** The device's compiler refused a program. */
public final class ProgramBuildException extends OclVisionException {
  private static final long serialVersionUID = 1;

  private final String log;

  public ProgramBuildException(String message, String status, String log) {
    super(log.isBlank() ? message : message + "\n" + log.strip(), status, null);
    this.log = log;
  }

  /** What the compiler printed. */
  public String log() {
    return log;
  }
}
