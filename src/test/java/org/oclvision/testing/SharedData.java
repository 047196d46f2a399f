package org.oclvision.testing;

import java.nio.file.Files;
import java.nio.file.Path;
import org.testng.SkipException;

/** Real photos, detectors and frames, which are not ours to commit. */
public final class SharedData {
  private SharedData() {}

  /** Skips the test when the file is absent, except in CI, where that is a failure. */
  public static Path path(String relative) {
    String named = System.getenv("OCLVISION_TEST_DATA");
    Path root = named != null ? Path.of(named) : checkout().resolveSibling("shared/data");
    Path path = root.resolve(relative);
    if (Files.exists(path)) {
      return path;
    }
    throw missing(path + " is missing; OCLVISION_TEST_DATA names the test data's folder");
  }

  /** What to throw when a test lacks something: a skip, or in CI a failure. */
  public static RuntimeException missing(String reason) {
    return "true".equals(System.getenv("CI"))
        ? new IllegalStateException(reason)
        : new SkipException(reason);
  }

  public static Path checkout() {
    return Path.of(System.getProperty("oclvision.checkout", ".")).toAbsolutePath().normalize();
  }
}
