package org.oclvision.internal;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.bytedeco.javacpp.Loader;
import org.oclvision.internal.bindings.Native;

/**
 * Loads our C++ library. JavaCPP unpacks it once for each name of a jar, and trusts that copy while
 * its size and time match. Reproducible jars all have one time, and two builds often one size.
 */
final class NativeLibrary {
  private NativeLibrary() {}

  static void load() {
    String name = Loader.getPlatform() + "/" + System.mapLibraryName("jnioclvision");
    try {
      URL packed = Loader.findResource(Native.class, name);
      if (packed != null && packed.getProtocol().equals("jar")) {
        Uninterrupted.call(() -> unpack(packed));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Uninterrupted.load(Native.class);
  }

  /** The file in JavaCPP's cache, once it holds these bytes and not those of another build. */
  static Path unpack(URL packed) throws IOException {
    Path cached = Loader.cacheResource(packed).toPath();
    byte[] wanted;
    try (InputStream in = packed.openStream()) {
      wanted = in.readAllBytes();
    }
    if (!Arrays.equals(wanted, Files.readAllBytes(cached))) {
      // Never in place: another process may be running the old one.
      try (PartialFile fresh = PartialFile.toReplace(cached)) {
        Files.write(fresh.path(), wanted);
        Files.setLastModifiedTime(fresh.path(), Files.getLastModifiedTime(cached));
        fresh.commit();
      }
    }
    return cached;
  }
}
