package org.oclvision.testing;

import static org.testng.Assert.assertTrue;
import static org.testng.Assert.expectThrows;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.oclvision.BadFileException;

/** Temporary files for testing readers. They are deleted when the JVM ends. */
public final class TextFiles {
  private TextFiles() {}

  public static Path write(String text) {
    return write(text.getBytes(StandardCharsets.UTF_8), ".txt");
  }

  public static Path write(byte[] bytes, String suffix) {
    try {
      Path file = Files.createTempFile("oclvision", suffix);
      file.toFile().deleteOnExit();
      return Files.write(file, bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The text as it is, and as editors and shells save it. */
  public static List<Path> asPeopleSave(String text) {
    return List.of(
        write(text),
        write("\uFEFF" + text.replace("\n", "\r\n")),
        write("\n\n" + text.replace("\n", " \n") + "\n\n"),
        write(text.strip().replace('\n', '\r')),
        write(("\uFEFF" + text).getBytes(StandardCharsets.UTF_16LE), ".txt"));
  }

  /** Asserts that reading fails with one line that names the file and holds the cause. */
  public static void assertRefused(Path file, Consumer<Path> reader, String cause) {
    String message = expectThrows(BadFileException.class, () -> reader.accept(file)).toString();
    assertTrue(message.contains(file + ": ") && message.contains(cause), message);
    assertTrue(message.lines().count() == 1, message);
  }
}
