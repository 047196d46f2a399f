package org.oclvision.spark;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.fs.FileUtil;

/** A private temporary folder. */
final class ScratchFolder implements AutoCloseable {
  private final Path root;

  ScratchFolder() {
    try {
      root = Files.createTempDirectory("oclvision");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Path resolve(String name) {
    return root.resolve(name);
  }

  Path write(String name, byte[] bytes) {
    Path file = resolve(name);
    try {
      Files.createDirectories(file.getParent());
      return Files.write(file, bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    FileUtil.fullyDelete(root.toFile());
  }
}
