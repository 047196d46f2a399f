package org.oclvision.internal;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermission;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

/** A hidden file that takes another's place when it is whole, and is deleted otherwise. */
public final class PartialFile implements AutoCloseable {
  private final Path target;
  private final Path path;

  private PartialFile(Path target, Path path) {
    this.target = target;
    this.path = path;
  }

  /** An empty file beside this one, or beside what it links to, with the same permissions. */
  public static PartialFile toReplace(Path file) throws IOException {
    boolean exists = Files.exists(file);
    Path target = exists ? file.toRealPath() : file;
    String unique = Long.toHexString(ThreadLocalRandom.current().nextLong());
    Path path = Files.createFile(target.resolveSibling("." + unique + UserFiles.PARTIAL_SUFFIX));
    try {
      if (exists && hasPermissions(target)) {
        Set<PosixFilePermission> permissions = new HashSet<>(Files.getPosixFilePermissions(target));
        permissions.add(PosixFilePermission.OWNER_WRITE);
        Files.setPosixFilePermissions(path, permissions);
      }
    } catch (IOException e) {
      Files.deleteIfExists(path);
      throw e;
    }
    return new PartialFile(target, path);
  }

  /** Where to write. */
  public Path path() {
    return path;
  }

  /** Gives it the target's name, and its permissions even if they forbid writing. */
  public void commit() throws IOException {
    if (Files.exists(target) && hasPermissions(target)) {
      Files.setPosixFilePermissions(path, Files.getPosixFilePermissions(target));
    }
    Files.move(path, target, StandardCopyOption.ATOMIC_MOVE);
  }

  @Override
  public void close() throws IOException {
    Files.deleteIfExists(path);
  }

  private static boolean hasPermissions(Path file) {
    return file.getFileSystem().supportedFileAttributeViews().contains("posix");
  }
}
