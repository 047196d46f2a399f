package org.oclvision.internal;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.zip.CRC32C;
import org.oclvision.BadFileException;

/**
 * The wrapper of every file that holds drivers' binaries: a mark, a version, the contents and a
 * checksum. A damaged binary can kill the process, or run with wrong results.
 */
record SealedFile(String mark, int version) {
  static final int MAX_BYTES = 1 << 30;

  interface Reader<T> {
    T read(DataInputStream in) throws IOException;
  }

  interface Writer {
    void write(DataOutputStream out) throws IOException;
  }

  static boolean startsWith(byte[] bytes, String mark) {
    byte[] prefix = mark.getBytes(StandardCharsets.US_ASCII);
    return Arrays.equals(bytes, 0, Math.min(bytes.length, prefix.length), prefix, 0, prefix.length);
  }

  boolean marks(byte[] bytes) {
    return startsWith(bytes, mark);
  }

  /** The bytes are those of the whole file, and have this mark. */
  <T> T open(Path file, byte[] bytes, Reader<T> contents) {
    int start = mark.length();
    int end = bytes.length - Integer.BYTES;
    if (end < start || ByteBuffer.wrap(bytes).getInt(end) != checksum(bytes, end)) {
      throw new BadFileException(file, "it is damaged or cut off: its checksum is wrong");
    }
    try (var in = new DataInputStream(new ByteArrayInputStream(bytes, start, end - start))) {
      int found = in.readInt();
      if (found != version) {
        throw new BadFileException(file, "its format " + found + " needs a newer oclvision");
      }
      return contents.read(in);
    } catch (IOException e) {
      throw new BadFileException(file, "its header is malformed", e);
    }
  }

  void write(Path file, Writer contents) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (DataOutputStream out = new DataOutputStream(bytes)) {
      out.writeBytes(mark);
      out.writeInt(version);
      contents.write(out);
      out.writeInt(checksum(bytes.toByteArray(), bytes.size()));
    }
    UserFiles.writeAtomically(file, bytes::writeTo);
  }

  private static int checksum(byte[] bytes, int length) {
    CRC32C crc = new CRC32C();
    crc.update(bytes, 0, length);
    return (int) crc.getValue();
  }
}
