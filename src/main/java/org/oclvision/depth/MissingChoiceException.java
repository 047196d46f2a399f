package org.oclvision.depth;

import java.nio.file.Path;
import org.oclvision.BadFileException;

/** A calibration file is sound, but leaves something open that its reader must be told. */
public final class MissingChoiceException extends BadFileException {
  private static final long serialVersionUID = 1;

  /** What is open. */
  public enum Choice {
    /** See {@link CalibrationReader#depthSize}. */
    DEPTH_SIZE,
    /** See {@link CalibrationReader#colorSize}. */
    COLOR_SIZE,
    /** See {@link CalibrationReader#depthCamera} and {@link CalibrationReader#colorCamera}. */
    CAMERA
  }

  private final Choice choice;

  MissingChoiceException(Path file, Choice choice, String problem) {
    super(file, problem);
    this.choice = choice;
  }

  public Choice choice() {
    return choice;
  }
}
