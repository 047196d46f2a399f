package org.oclvision.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.oclvision.BadFileException;
import org.testng.Reporter;

/**
 * Runs Jazzer in a JVM with a small heap, on a class that has {@code fuzzerTestOneInput(byte[])}.
 * docs/reliability.md says how to run it longer.
 */
public final class Fuzzer {
  /** Zero in CI, where a fixed number of inputs does the same work however busy the machine is. */
  private static final int SECONDS = Integer.getInteger("oclvision.fuzz.seconds", 0);

  /** From here on the optimising compiler earns what it costs. */
  private static final int LONG_RUN_SECONDS = 600;

  private static final String INSTRUMENTED =
      "org.oclvision.**:org.snakeyaml.**:com.google.gson.stream.*:com.google.protobuf.TextFormat*";

  /** They look for flaws in what we do not use, and cost time at every start. */
  private static final String UNUSED_SANITIZERS =
      Stream.of(
              "ClojureLangHooks",
              "Deserialization",
              "ExpressionLanguageInjection",
              "LdapInjection",
              "NamingContextLookup",
              "ReflectiveCall",
              "ScriptEngineInjection",
              "SqlInjection",
              "TemplateInjection",
              "UnsafeSanitizer",
              "XPathInjection")
          .map("com.code_intelligence.jazzer.sanitizers."::concat)
          .collect(Collectors.joining(":"));

  private Fuzzer() {}

  /** Fails if the target throws, hangs or fills the heap. */
  public static void run(Class<?> target, List<byte[]> seeds, int inputsInCi)
      throws IOException, InterruptedException {
    Path results = Path.of("target", "fuzz", target.getSimpleName()).toAbsolutePath();
    Path log = Files.createDirectories(results).resolve("log");
    try (TempFolder folder = new TempFolder()) {
      Path seedFolder = Files.createDirectory(folder.resolve("seeds"));
      for (int i = 0; i < seeds.size(); i++) {
        Files.write(seedFolder.resolve("seed" + i), seeds.get(i));
      }
      // Long runs build on each other; the short one always starts from the seeds alone.
      Path corpus = (SECONDS == 0 ? folder.path() : results).resolve("corpus");
      List<String> command = command(target, folder.path(), results);
      command.add(SECONDS == 0 ? "-runs=" + inputsInCi : "-max_total_time=" + SECONDS);
      command.addAll(List.of(Files.createDirectories(corpus).toString(), seedFolder.toString()));
      int status =
          new ProcessBuilder(command)
              .directory(folder.path().toFile())
              .redirectErrorStream(true)
              .redirectOutput(log.toFile())
              .start()
              .waitFor();
      List<String> lines = Files.readAllLines(log, StandardCharsets.ISO_8859_1);
      String end = String.join("\n", lines.subList(Math.max(0, lines.size() - 60), lines.size()));
      assertThat(status).as("Jazzer's status; %s ends:%n%s", log, end).isZero();
      assertThat(end).containsPattern("Done \\d+ runs");
      Reporter.log(target.getSimpleName() + ": " + lines.get(lines.size() - 1), true);
    }
  }

  private static List<String> command(Class<?> target, Path scratch, Path results) {
    return new ArrayList<>(
        List.of(
            ChildJvm.JAVA,
            "-Xmx256m",
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=" + (SECONDS < LONG_RUN_SECONDS ? 1 : 4),
            "-Djava.io.tmpdir=" + scratch,
            "-cp",
            System.getProperty("java.class.path"),
            "com.code_intelligence.jazzer.Jazzer",
            "--target_class=" + target.getName(),
            "--instrumentation_includes=" + INSTRUMENTED,
            "--custom_hook_includes=" + INSTRUMENTED,
            "--instrumentation_excludes=org.oclvision.internal.bindings.*:org.oclvision.net.schema.*",
            "--disabled_hooks=" + UNUSED_SANITIZERS,
            "--reproducer_path=" + results,
            "-artifact_prefix=" + results + "/",
            "-seed=" + Integer.getInteger("oclvision.fuzz.seed", 1),
            // -Xmx is the limit. The peak that libFuzzer would read starts at the parent's.
            "-rss_limit_mb=0",
            "-timeout=120"));
  }

  public static List<byte[]> utf8(List<String> texts) {
    return texts.stream().map(text -> text.getBytes(StandardCharsets.UTF_8)).toList();
  }

  /** For a target: a file in a folder of its own, which is deleted after the run. */
  public static Path write(String name, byte[] bytes) {
    try {
      Path folder = Path.of("inputs");
      if (!Files.isDirectory(folder)) {
        Files.createDirectory(folder);
      }
      Files.deleteIfExists(folder.resolve(name));
      return Files.write(folder.resolve(name), bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** For a target: the reader succeeds, or refuses in one line of plain text. */
  public static void readsOrRefuses(Runnable reader) {
    try {
      reader.run();
    } catch (BadFileException e) {
      if (e.getMessage().chars().anyMatch(Character::isISOControl)) {
        throw new AssertionError("the message is not one line of text", e);
      }
    }
  }
}
