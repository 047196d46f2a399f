package org.oclvision.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Linux's figures for this process. */
public final class ProcessMemory {
  private ProcessMemory() {}

  /** Such as {@code VmRSS} or {@code VmSize}; zero on other systems. */
  public static long bytes(String figure) throws IOException {
    Path status = Path.of("/proc/self/status");
    if (!Files.exists(status)) {
      return 0;
    }
    return 1024
        * Long.parseLong(
            Files.readString(status).replaceAll("(?s).*" + figure + ":\\s*(\\d+).*", "$1"));
  }
}
