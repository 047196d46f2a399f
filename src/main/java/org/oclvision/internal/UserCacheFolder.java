package org.oclvision.internal;

import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** Finds where the operating system wants a user's caches. */
public final class UserCacheFolder {
  private UserCacheFolder() {}

  /** Empty for an account without a home, whose user.home is "?". */
  public static Optional<Path> find() {
    return find(System.getProperty("os.name"), System.getProperty("user.home"), System.getenv());
  }

  static Optional<Path> find(String system, String home, Map<String, String> environment) {
    boolean windows = system.startsWith("Windows");
    String belowHome =
        windows ? "AppData/Local" : system.startsWith("Mac") ? "Library/Caches" : ".cache";
    return absolute(environment.getOrDefault(windows ? "LOCALAPPDATA" : "XDG_CACHE_HOME", ""))
        .or(() -> absolute(home).map(folder -> folder.resolve(belowHome)));
  }

  private static Optional<Path> absolute(String name) {
    return Optional.of(Path.of(name.strip())).filter(Path::isAbsolute);
  }
}
