package org.oclvision.internal;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.oclvision.BadFileException;

/** Guards the readers of a {@link UserFiles#view}, whose bytes vanish if the file is cut short. */
public final class MappedFiles {
  private static final String SHRANK = "it was cut short while it was being read";

  private MappedFiles() {}

  /** What the reader gives. Replacing or deleting the file meanwhile does no harm. */
  public static <T> T read(Path file, Supplier<T> reader) {
    Optional<BasicFileAttributes> before = attributes(file);
    try {
      T result = reader.get();
      // The JVM may report a missing page late, and the reader has then gone on without it.
      if (before.flatMap(old -> attributes(file).filter(now -> shrank(old, now))).isPresent()) {
        throw new BadFileException(file, SHRANK);
      }
      return result;
    } catch (InternalError e) {
      throw new BadFileException(file, SHRANK, e);
    }
  }

  private static boolean shrank(BasicFileAttributes old, BasicFileAttributes now) {
    return Objects.equals(old.fileKey(), now.fileKey()) && now.size() < old.size();
  }

  private static Optional<BasicFileAttributes> attributes(Path file) {
    try {
      return Optional.of(Files.readAttributes(file, BasicFileAttributes.class))
          .filter(BasicFileAttributes::isRegularFile);
    } catch (IOException e) {
      return Optional.empty();
    }
  }
}
