package org.oclvision.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.oclvision.Schedule;
import org.testng.annotations.DataProvider;

/**
 * Runs a main class on Oclgrind, a simulator that reports data races, accesses out of bounds and
 * divergent barriers. It is thousands of times slower than a device, so keep inputs tiny and put
 * the test in the group {@code slow}.
 */
public final class Oclgrind {
  /** What NVIDIA's devices have, so that tiles take the same shapes as there. */
  private static final int LOCAL_MEMORY_BYTES = 48 << 10;

  private static final String NO_INLINING = "-Dalways_inline=noinline -fno-inline";
  private static final Pattern DEFINED =
      Pattern.compile("(?m)^(?:[^/#\\n]*\\bkernel\\b.*\\bvoid|TENSOR_KERNEL) (\\w+)\\(");
  private static final Pattern EXECUTED =
      Pattern.compile("Instructions executed for kernel '(\\w+)'");

  private Oclgrind() {}

  /** Those that it can run: the third is inline PTX. */
  @DataProvider
  public static Object[] schedules() {
    return new Object[] {Schedule.CPU, Schedule.GPU};
  }

  /**
   * What the class and the simulator printed. In it, {@code Accelerator.open()} and {@link
   * TestDevices#best()} are the simulator with this schedule. Fails if the class throws or Oclgrind
   * reports anything.
   */
  public static String run(Schedule schedule, Class<?> main, String... arguments) {
    return run(new ChildJvm(main), schedule, arguments);
  }

  /** For kernels whose functions return structs: inlined, they use an intrinsic that it lacks. */
  public static String runWithoutInlining(Schedule schedule, Class<?> main, String... arguments) {
    return run(buildingWith(NO_INLINING, main), schedule, arguments);
  }

  /**
   * Slower still. Optimized comparisons of vectors give vectors of bits, which it can get wrong.
   */
  public static String runUnoptimized(Schedule schedule, Class<?> main, String... arguments) {
    return run(buildingWith(NO_INLINING + " -cl-opt-disable", main), schedule, arguments);
  }

  /** Fails unless the output shows each kernel in a feature's folder, but for those named. */
  public static void assertRanEveryKernel(String output, String feature, String... except) {
    Path folder = SharedData.checkout().resolve("kernels").resolve(feature);
    Set<String> expected = new TreeSet<>();
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        expected.addAll(namesIn(Files.readString(file), DEFINED));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    assertThat(expected).isNotEmpty();
    expected.removeAll(List.of(except));
    assertThat(namesIn(output, EXECUTED)).containsAll(expected);
  }

  private static ChildJvm buildingWith(String options, Class<?> main) {
    return new ChildJvm(main).environment("OCLGRIND_BUILD_OPTIONS", options);
  }

  private static Set<String> namesIn(String text, Pattern pattern) {
    return pattern.matcher(text).results().map(match -> match.group(1)).collect(Collectors.toSet());
  }

  private static String run(ChildJvm jvm, Schedule schedule, String... arguments) {
    if (!isInstalled()) {
      throw SharedData.missing("oclgrind is not on PATH; ./test.sh --full installs it");
    }
    try (TempFolder folder = new TempFolder()) {
      Path log = Files.createFile(folder.resolve("oclgrind.log"));
      ChildJvm child =
          jvm.under(List.of("oclgrind", "--data-races", "--inst-counts", "--max-errors", "5"))
              // Its runtime is not thread-safe, and networks upload their weights in parallel.
              .option("-Djava.util.concurrent.ForkJoinPool.common.parallelism=0")
              .environment("OCLGRIND_LOG", log.toString())
              .environment("OCLGRIND_LOCAL_MEM_SIZE", Integer.toString(LOCAL_MEMORY_BYTES))
              .environment("OCLVISION_DEVICE", "Oclgrind")
              .environment("OCLVISION_SCHEDULE", schedule.name())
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
