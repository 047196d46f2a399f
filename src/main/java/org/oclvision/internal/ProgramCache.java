package org.oclvision.internal;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.System.Logger.Level;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.oclvision.BadFileException;
import org.oclvision.OclVisionException;

/** Built programs on disk, shared between processes. Whatever goes wrong here only costs time. */
final class ProgramCache {
  private static final String SUFFIX = ".program";
  private static final Pattern ENTRY_NAME = Pattern.compile("[0-9a-f]{64}\\.program");

  /** A directive's name may follow a comment or a joined line. A false match only costs time. */
  private static final Pattern INCLUDE =
      Pattern.compile("(#|%:|\\*/|\\\\)\\s*(include|import)|__has_include");

  private static final Duration ABANDONED_AFTER = Duration.ofHours(1);

  private record Entry(Path file, long bytes, FileTime lastUsed) {}

  private final Path folder;
  private final long limitBytes;

  ProgramCache(Path folder, long limitBytes) {
    this.folder = folder;
    this.limitBytes = limitBytes;
  }

  static boolean readsFiles(String source, String options) {
    return INCLUDE.matcher(source).find()
        || options.contains("-include")
        || options.contains("-imacros");
  }

  static String key(String... parts) {
    try {
      MessageDigest digest = MessageDigest.getInstance("SHA-256");
      for (String part : parts) {
        digest.update((part.length() + ":" + part).getBytes(StandardCharsets.UTF_8));
      }
      return HexFormat.of().formatHex(digest.digest());
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("every JVM has SHA-256", e);
    }
  }

  Optional<ProgramFile> find(String key) {
    Path file = folder.resolve(key + SUFFIX);
    if (!Files.isRegularFile(file)) {
      return Optional.empty();
    }
    try {
      Files.setLastModifiedTime(file, FileTime.from(Instant.now()));
    } catch (IOException e) {
      Session.LOG.log(Level.DEBUG, "the program cache is read-only", e);
    }
    try {
      // Every entry has our wrapper, so a bare binary here is damage too.
      return Optional.of(ProgramFile.read(file)).filter(entry -> !entry.target().isEmpty());
    } catch (BadFileException e) {
      Session.LOG.log(Level.DEBUG, "rebuilding a damaged cache entry", e);
      return Optional.empty();
    }
  }

  void store(String key, Supplier<ProgramFile> entry) {
    try {
      createFolder(folder);
      entry.get().write(folder.resolve(key + SUFFIX));
      trim();
    } catch (IOException | UncheckedIOException | OclVisionException e) {
      Session.LOG.log(Level.DEBUG, "cannot write to the program cache in " + folder, e);
    }
  }

  /** The entries are code that this user will run, so nobody else may add any. */
  static void createFolder(Path folder) throws IOException {
    if (Files.isDirectory(folder)) {
      return;
    }
    if (folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      Files.createDirectories(
          folder,
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    } else {
      Files.createDirectories(folder);
    }
  }

  /** Deletes only files that the cache wrote: the folder may be one that holds others. */
  private void trim() throws IOException {
    Instant abandoned = Instant.now().minus(ABANDONED_AFTER);
    long total = 0;
    for (Entry entry : newestFirst()) {
      String name = entry.file().getFileName().toString();
      if (ENTRY_NAME.matcher(name).matches()) {
        total += entry.bytes();
        if (total > limitBytes) {
          Files.deleteIfExists(entry.file());
        }
      } else if (name.endsWith(UserFiles.PARTIAL_SUFFIX)
          && entry.lastUsed().toInstant().isBefore(abandoned)) {
        Files.deleteIfExists(entry.file());
      }
    }
  }

  private List<Entry> newestFirst() throws IOException {
    List<Entry> entries = new ArrayList<>();
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.toList()) {
        try {
          BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
          entries.add(new Entry(file, attributes.size(), attributes.lastModifiedTime()));
        } catch (NoSuchFileException e) {
          Session.LOG.log(Level.TRACE, "another process removed {0}", file);
        }
      }
    }
    entries.sort(Comparator.comparing(Entry::lastUsed).reversed());
    return entries;
  }
}
