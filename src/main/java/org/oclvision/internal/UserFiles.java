package org.oclvision.internal;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.oclvision.BadFileException;

/** Reads files within a limit, and writes them whole or not at all. */
public final class UserFiles {
  static final String PARTIAL_SUFFIX = ".oclvision-part";

  /** A mapping lasts until it is collected, which is too long for a loop over small files. */
  private static final int LEAST_MAPPED_BYTES = 16 << 20;

  /** Produces a file's contents. */
  public interface Contents {
    void writeTo(OutputStream out) throws IOException;
  }

  private UserFiles() {}

  /** All the bytes of a file, or of a pipe, that has at most {@code maxBytes}. */
  public static byte[] read(Path file, int maxBytes) {
    try (InputStream in = open(file, maxBytes)) {
      // readAllBytes alone would collect small pieces and join them. A pipe has no size.
      byte[] expected = new byte[(int) Math.min(Files.size(file), maxBytes)];
      int count = in.readNBytes(expected, 0, expected.length);
      byte[] rest = in.readAllBytes();
      return count == expected.length && rest.length == 0
          ? expected
          : ByteBuffer.allocate(count + rest.length).put(expected, 0, count).put(rest).array();
    } catch (IOException e) {
      throw new BadFileException(file, e);
    }
  }

  /** As {@link #read}, but a large file is mapped: its header can be checked at no cost. */
  public static ByteBuffer view(Path file, int maxBytes) {
    return view(file, LEAST_MAPPED_BYTES, maxBytes);
  }

  /** As {@link #view(Path, int)}, with another idea of a large file. */
  public static ByteBuffer view(Path file, int leastMappedBytes, int maxBytes) {
    try {
      long size = Files.isRegularFile(file) ? Files.size(file) : 0;
      if (size < leastMappedBytes || size > maxBytes) {
        return ByteBuffer.wrap(read(file, maxBytes));
      }
      return Uninterrupted.call(
          () -> {
            try (FileChannel channel = FileChannel.open(file)) {
              return channel.map(FileChannel.MapMode.READ_ONLY, 0, size);
            }
          });
    } catch (IOException e) {
      throw new BadFileException(file, e);
    }
  }

  /** As {@link #read}, decoded as {@link UserText} is. */
  public static String readText(Path file, int maxBytes) {
    try (UserText text = UserText.open(file, maxBytes)) {
      return text.next(Integer.MAX_VALUE);
    }
  }

  /** A file past the limit is refused at once, and a pipe when it gets there. */
  static InputStream open(Path file, int maxBytes) {
    try {
      requireWithin(file, Files.size(file), maxBytes);
      return new LimitedStream(file, Files.newInputStream(file), maxBytes);
    } catch (IOException e) {
      throw new BadFileException(file, e);
    }
  }

  private static void requireWithin(Path file, long bytes, int maxBytes) {
    if (bytes > maxBytes) {
      throw new BadFileException(
          file, "it is larger than the limit of " + (maxBytes >> 20) + " MiB");
    }
  }

  private static final class LimitedStream extends InputStream {
    /** The JDK reads through a buffer of the size asked for, and keeps that for the thread. */
    private static final int MOST_AT_ONCE = 256 << 10;

    private final Path file;
    private final InputStream in;
    private final int maxBytes;
    private long count;

    LimitedStream(Path file, InputStream in, int maxBytes) {
      this.file = file;
      this.in = in;
      this.maxBytes = maxBytes;
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
      int read = in.read(target, offset, Math.min(length, MOST_AT_ONCE));
      count += Math.max(read, 0);
      requireWithin(file, count, maxBytes);
      return read;
    }

    @Override
    public void close() throws IOException {
      in.close();
    }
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
