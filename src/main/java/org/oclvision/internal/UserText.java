package org.oclvision.internal;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Path;
import org.oclvision.BadFileException;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;

/**
 * A text file that is read as it is parsed, so that a refusal need not wait for the rest. It is
 * UTF-8, or UTF-16 or UTF-32 after a byte order mark. Failures are {@link BadFileException}s, which
 * pass through any parser.
 */
public final class UserText extends Reader {
  private static final int START_LENGTH = 1 << 20;
  private static final int CHUNK = 8192;

  private final Path file;
  private final Reader rest;
  private final Closeable source;
  private String start;
  private long position;

  private UserText(Path file, String start, Reader rest, Closeable source) {
    this.file = file;
    this.start = start;
    this.rest = rest;
    this.source = source;
  }

  /** A file, or a pipe, that has at most {@code maxBytes}. */
  public static UserText open(Path file, int maxBytes) {
    InputStream bytes = UserFiles.open(file, maxBytes);
    UserText text = new UserText(file, "", new YamlUnicodeReader(bytes), bytes);
    try {
      text.start = text.next(START_LENGTH);
    } catch (BadFileException e) {
      text.close();
      throw e;
    }
    text.position = 0;
    return text;
  }

  /** Text that was already read from the file. */
  public static UserText of(Path file, String text) {
    return new UserText(file, text, Reader.nullReader(), () -> {});
  }

  public Path file() {
    return file;
  }

  /** Enough of the text to tell its format by. Looking at it consumes nothing. */
  public String start() {
    return start;
  }

  /** Before anything is read, puts other text in place of {@link #start}. */
  public void replaceStart(String text) {
    start = text;
  }

  /** How many characters have been read. */
  public long position() {
    return position;
  }

  /** Reads this many characters, or all that are left. */
  public String next(int count) {
    StringBuilder text = new StringBuilder();
    char[] chunk = new char[CHUNK];
    while (text.length() < count) {
      int length = read(chunk, 0, Math.min(CHUNK, count - text.length()));
      if (length < 0) {
        break;
      }
      text.append(chunk, 0, length);
    }
    return text.toString();
  }

  @Override
  public int read(char[] target, int offset, int length) {
    int count;
    if (position < start.length()) {
      count = Math.min(length, start.length() - (int) position);
      start.getChars((int) position, (int) position + count, target, offset);
    } else {
      count = readRest(target, offset, length);
    }
    position += Math.max(count, 0);
    return count;
  }

  private int readRest(char[] target, int offset, int length) {
    try {
      return rest.read(target, offset, length);
    } catch (CharacterCodingException e) {
      throw new BadFileException(
          file, "it is not UTF-8 text; it may be compressed, binary or in another encoding", e);
    } catch (IOException e) {
      throw new BadFileException(file, e);
    }
  }

  @Override
  public void close() {
    try {
      source.close();
    } catch (IOException e) {
      throw new BadFileException(file, e);
    }
  }
}
