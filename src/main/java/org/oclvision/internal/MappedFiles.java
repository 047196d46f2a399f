package org.oclvision.internal;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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
    return read(List.of(file), reader);
  }

  /** For a reader of several files, of which there is at least one. */
  public static <T> T read(List<Path> files, Supplier<T> reader) {
    Map<Path, BasicFileAttributes> before = new LinkedHashMap<>();
    files.forEach(file -> attributes(file).ifPresent(old -> before.put(file, old)));
    try {
      T result = reader.get();
      // The JVM may report a missing page late, and the reader has then gone on without it.
      Optional<Path> cut = firstCut(before);
      if (cut.isPresent()) {
        throw new BadFileException(cut.get(), SHRANK);
      }
      return result;
    } catch (InternalError e) {
      throw new BadFileException(firstCut(before).orElse(files.get(0)), SHRANK, e);
    }
  }

  private static Optional<Path> firstCut(Map<Path, BasicFileAttributes> before) {
    return before.entrySet().stream()
        .filter(
            old -> attributes(old.getKey()).filter(now -> shrank(old.getValue(), now)).isPresent())
        .map(Map.Entry::getKey)
        .findFirst();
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
