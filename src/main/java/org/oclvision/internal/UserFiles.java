package org.oclvision.internal;

import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.oclvision.BadFileException;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;

/** Reads files within a limit, and writes them whole or not at all. */
public final class UserFiles {
  static final String PARTIAL_SUFFIX = ".oclvision-part";

  /** Produces a file's contents. */
  public interface Contents {
    void writeTo(OutputStream out) throws IOException;
  }

  private UserFiles() {}

  /** All the bytes of a file, or of a pipe, that has at most {@code maxBytes}. */
  public static byte[] read(Path file, int maxBytes) {
    try (InputStream in = Files.newInputStream(file)) {
      if (Files.size(file) <= maxBytes) {
        byte[] bytes = in.readNBytes(maxBytes);
        if (in.read() < 0) {
          return bytes;
        }
      }
    } catch (IOException e) {
      throw new BadFileException(file, e);
    }
    throw new BadFileException(file, "it is larger than the limit of " + (maxBytes >> 20) + " MiB");
  }

  /** As {@link #read}, decoded as UTF-8, or as UTF-16 or UTF-32 after a byte order mark. */
  public static String readText(Path file, int maxBytes) {
    byte[] bytes = read(file, maxBytes);
    StringWriter text = new StringWriter(bytes.length);
    try {
      new YamlUnicodeReader(new ByteArrayInputStream(bytes)).transferTo(text);
    } catch (IOException e) {
      throw new BadFileException(
          file, "it is not UTF-8 text; it may be compressed, binary or in another encoding", e);
    }
    return text.toString();
  }

  /** A reader sees the old file or the new one, and a failure leaves the old one as it was. */
  public static void writeAtomically(Path file, Contents contents) throws IOException {
    if (Files.exists(file) && !Files.isRegularFile(file)) {
      // A pipe or a device such as /dev/stdout must be written, not replaced.
      try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file))) {
        contents.writeTo(out);
      }
      return;
    }
    try (PartialFile partial = PartialFile.toReplace(file)) {
      try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(partial.path()))) {
        contents.writeTo(out);
      }
      partial.commit();
    }
  }
}
