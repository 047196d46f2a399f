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

  private final String file;
  private final String problem;

  public BadFileException(Path file, String problem) {
    this(file, problem, null);
  }

  public BadFileException(Path file, String problem, @Nullable Throwable cause) {
    this(file.toString(), problem, cause);
  }

  /** For a file that has no {@link Path}, such as one on a remote file system. */
  public BadFileException(String file, String problem, @Nullable Throwable cause) {
    super(Printable.of(file + ": " + problem), null, cause);
    this.file = file;
    this.problem = Printable.of(problem);
  }

  public BadFileException(Path file, IOException cause) {
    this(file, describe(cause), cause);
  }

  public String file() {
    return file;
  }

  /** The message without the file's name. */
  public String problem() {
    return problem;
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
