package org.oclvision.cli.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Collection;
import java.util.HashSet;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.oclvision.BadFileException;
import org.oclvision.internal.UserFiles;

/** Names a run's output files, so that none replaces one of its inputs or another output. */
public final class OutputFiles {
  private final Set<Object> inputs = new HashSet<>();
  private final Set<Object> inputFolders = new HashSet<>();
  private final Set<Object> outputs = new HashSet<>();
  // In lower case, because some file systems ignore case.
  private final Set<String> names = new HashSet<>();

  /** Takes every file that the run reads. */
  public OutputFiles(Collection<Path> inputFiles) {
    for (Path file : inputFiles) {
      identity(file).ifPresent(inputs::add);
      identity(file.resolveSibling(".")).ifPresent(inputFolders::add);
    }
  }

  /** Protects further inputs, such as models, but not the other files of their folders. */
  public OutputFiles alsoReading(Collection<Path> files) {
    files.forEach(file -> identity(file).ifPresent(inputs::add));
    return this;
  }

  /** Checks, before any work is spent, a file that the user named. */
  public Path claim(Path file) {
    if (isInput(file)) {
      throw new UsageException(file + " is an input, and would be overwritten");
    }
    if (!reserve(file)) {
      throw new UsageException(file + " is named for two outputs");
    }
    if (Files.isDirectory(file)) {
      throw new BadFileException(file, "it is a folder");
    }
    Path folder = file.toAbsolutePath().getParent();
    if (folder != null && !Files.isDirectory(folder)) {
      throw new BadFileException(file, "its folder does not exist");
    }
    return file;
  }

  /**
   * {@code folder/stem + ending}, or the first of stem-2, stem-3... that is free for this run. In a
   * folder that holds an input, every existing file is kept, since it may be an original too.
   */
  public Path claimIn(Path folder, String stem, String ending) {
    boolean amongInputs = identity(folder).filter(inputFolders::contains).isPresent();
    return firstFree(folder, stem, ending, amongInputs);
  }

  /** Like {@link #claimIn}, for an output that a later run could not make again. */
  public Path claimNewIn(Path folder, String stem, String ending) {
    return firstFree(folder, stem, ending, true);
  }

  private Path firstFree(Path folder, String stem, String ending, boolean keepExisting) {
    Path file = folder.resolve(stem + ending);
    for (int copy = 2;
        (keepExisting && Files.exists(file)) || isInput(file) || !reserve(file);
        copy++) {
      file = folder.resolve(stem + "-" + copy + ending);
    }
    return file;
  }

  private boolean isInput(Path file) {
    return identity(file).filter(inputs::contains).isPresent();
  }

  private boolean reserve(Path file) {
    return names.add(file.toAbsolutePath().normalize().toString().toLowerCase(Locale.ROOT))
        && identity(file).map(outputs::add).orElse(true);
  }

  /** The same for all names and links of one file; empty if there is no such file. */
  private static Optional<Object> identity(Path file) {
    try {
      Object key = Files.readAttributes(file, BasicFileAttributes.class).fileKey();
      return Optional.of(key != null ? key : file.toRealPath());
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  /** Makes a folder and its parents, unless they exist. */
  public static Path createFolder(Path folder) {
    try {
      return Files.isDirectory(folder) ? folder : Files.createDirectories(folder);
    } catch (FileAlreadyExistsException e) {
      throw new BadFileException(folder, "it is a file, not a folder", e);
    } catch (IOException e) {
      throw new BadFileException(folder, e);
    }
  }

  /** An empty file that is deleted when the JVM ends. */
  public static Path temporary(String ending) {
    try {
      Path file = Files.createTempFile("oclvision-bench", ending);
      file.toFile().deleteOnExit();
      return file;
    } catch (IOException e) {
      throw new BadFileException(Path.of(System.getProperty("java.io.tmpdir")), e);
    }
  }

  /** Writes the whole text or nothing. */
  public static void writeText(Path file, String text) {
    try {
      UserFiles.writeAtomically(file, out -> out.write(text.getBytes(UTF_8)));
    } catch (IOException e) {
      throw new BadFileException(file, e);
    }
  }
}
