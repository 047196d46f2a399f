package org.oclvision.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Runs a test's main class in a new JVM, for what happens once per process or may kill it. */
public final class ChildJvm {
  static final String JAVA = Path.of(System.getProperty("java.home"), "bin", "java").toString();

  private static final int TIMEOUT_SECONDS = 300;

  private final Class<?> main;
  private final List<String> wrapper = new ArrayList<>();
  private final List<String> options = new ArrayList<>();
  private final ProcessBuilder process = new ProcessBuilder().redirectErrorStream(true);

  public ChildJvm(Class<?> main) {
    this.main = main;
    // Children are short-lived, and compiling less starts them sooner.
    option("-XX:TieredStopAtLevel=1");
    String device = System.getProperty("oclvision.device");
    if (device != null) {
      environment("OCLVISION_DEVICE", device);
    }
  }

  /** Starts the JVM through another program, which takes its command line last. */
  public ChildJvm under(List<String> program) {
    wrapper.addAll(program);
    return this;
  }

  public ChildJvm option(String option) {
    options.add(option);
    return this;
  }

  public ChildJvm environment(String name, String value) {
    process.environment().put(name, value);
    return this;
  }

  /** Hides every OpenCL driver, by naming an empty folder as the one that lists them. */
  public String runWithoutDrivers() {
    try (TempFolder empty = new TempFolder()) {
      return environment("OCL_ICD_VENDORS", empty.path().toString())
          .environment("OCL_ICD_FILENAMES", "")
          .run();
    }
  }

  /** What the child printed, once it has exited with status 0. */
  public String run(String... arguments) {
    List<String> command = new ArrayList<>(wrapper);
    command.add(JAVA);
    command.addAll(options);
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    command.addAll(List.of(arguments));
    try (TempFolder folder = new TempFolder()) {
      Path log = folder.resolve("output");
      Process child = process.command(command).redirectOutput(log.toFile()).start();
      boolean exited = child.waitFor(TIMEOUT_SECONDS, TimeUnit.SECONDS);
      child.destroyForcibly();
      String output = Files.readString(log);
      assertThat(exited).as("the child exits; it printed:%n%s", output).isTrue();
      assertThat(child.exitValue()).as("the child's status; it printed:%n%s", output).isZero();
      return output;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }
}
