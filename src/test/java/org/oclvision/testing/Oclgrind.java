package org.oclvision.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * Runs a main class on Oclgrind, a simulator that reports data races, accesses out of bounds and
 * divergent barriers. It is thousands of times slower than a device, so keep inputs tiny and put
 * the test in the group {@code slow}.
 */
public final class Oclgrind {
  /** What NVIDIA's devices have, so that tiles take the same shapes as there. */
  private static final int LOCAL_MEMORY_BYTES = 48 << 10;

  private Oclgrind() {}

  /**
   * What the class printed. In it, {@code Accelerator.open()} and {@link TestDevices#best()} are
   * the simulator with the GPU schedule. Fails if the class throws or Oclgrind reports anything.
   */
  public static String run(Class<?> main, String... arguments) {
    return run(new ChildJvm(main), arguments);
  }

  /** For kernels whose functions return structs: inlined, they use an intrinsic that it lacks. */
  public static String runWithoutInlining(Class<?> main, String... arguments) {
    String options = "-Dalways_inline=noinline -fno-inline";
    return run(new ChildJvm(main).environment("OCLGRIND_BUILD_OPTIONS", options), arguments);
  }

  private static String run(ChildJvm jvm, String... arguments) {
    if (!isInstalled()) {
      throw SharedData.missing("oclgrind is not on PATH; ./test.sh --full installs it");
    }
    try (TempFolder folder = new TempFolder()) {
      Path log = Files.createFile(folder.resolve("oclgrind.log"));
      ChildJvm child =
          jvm.under(List.of("oclgrind", "--data-races", "--max-errors", "5"))
              .environment("OCLGRIND_LOG", log.toString())
              .environment("OCLGRIND_LOCAL_MEM_SIZE", Integer.toString(LOCAL_MEMORY_BYTES))
              .environment("OCLVISION_DEVICE", "Oclgrind")
              .environment("OCLVISION_SCHEDULE", "gpu")
              .environment("OCLVISION_CACHE", "off");
      try {
        return child.run(arguments);
      } finally {
        // Findings leave the exit status alone, and they explain a child that failed.
        assertThat(Files.readString(log)).as("Oclgrind's findings").isEmpty();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static boolean isInstalled() {
    return Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
        .anyMatch(folder -> Files.isExecutable(Path.of(folder, "oclgrind")));
  }
}
