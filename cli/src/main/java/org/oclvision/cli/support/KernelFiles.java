package org.oclvision.cli.support;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Objects;

/** The command line's own OpenCL C, which it runs as any application would. */
public final class KernelFiles {
  private KernelFiles() {}

  /** A resource in the package of this class. */
  public static String read(Class<?> neighbour, String name) {
    try (InputStream file = Objects.requireNonNull(neighbour.getResourceAsStream(name), name)) {
      return new String(file.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
