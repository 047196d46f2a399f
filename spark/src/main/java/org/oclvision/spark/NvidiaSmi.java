package org.oclvision.spark;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.apache.spark.TaskKilledException;
import org.oclvision.NoDeviceException;

/** Asks the program from which Spark's discovery script has its addresses what they stand for. */
final class NvidiaSmi {
  private static final int TIMEOUT_SECONDS = 60;
  private static final Pattern CARD = Pattern.compile("(?m)^\\s*(\\d+),\\s*(GPU-\\S+)");

  private NvidiaSmi() {}

  /** Empty if the program is not installed. One that fails is an error. */
  static Map<String, String> uuidsByIndex(String program) {
    try (ScratchFolder folder = new ScratchFolder()) {
      Path output = folder.resolve("cards");
      Process process;
      try {
        process =
            new ProcessBuilder(program, "--query-gpu=index,uuid", "--format=csv,noheader")
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
      } catch (IOException notInstalled) {
        return Map.of();
      }
      boolean succeeded = succeeds(process);
      String text = Files.readString(output, ISO_8859_1);
      Map<String, String> uuids = new HashMap<>();
      CARD.matcher(text).results().forEach(card -> uuids.put(card.group(1), card.group(2)));
      if (!succeeded || uuids.isEmpty()) {
        throw new NoDeviceException(program + " did not list the GPUs: " + text.strip(), null);
      }
      return uuids;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static boolean succeeds(Process process) {
    try {
      return process.waitFor(TIMEOUT_SECONDS, TimeUnit.SECONDS) && process.exitValue() == 0;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new TaskKilledException("interrupted");
    } finally {
      process.destroyForcibly();
    }
  }
}
