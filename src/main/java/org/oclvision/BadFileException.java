package org.oclvision;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.oclvision.internal.Printable;

/**
 * A file cannot be read, written or understood. The message is one line that names the file and the
 * cause.
 */
public class BadFileException extends OclVisionException {
  private static final long serialVersionUID = 1;

  public BadFileException(Path file, String problem) {
    this(file, problem, null);
  }

  public BadFileException(Path file, String problem, @Nullable Throwable cause) {
    super(Printable.of(file + ": " + problem), null, cause);
  }

  public BadFileException(Path file, IOException cause) {
    this(file, describe(cause), cause);
  }

  /** The JDK's own message for these is only the path. */
  private static String describe(IOException cause) {
    if (cause instanceof NoSuchFileException) {
      return "no such file or folder";
    }
    if (cause instanceof AccessDeniedException) {
      return "permission denied";
    }
    if (cause instanceof FileSystemException failure && failure.getReason() != null) {
      return failure.getReason();
    }
    return cause.getMessage() == null ? cause.toString() : cause.getMessage();
  }
}
