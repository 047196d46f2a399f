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
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.CRC32C;
import org.oclvision.BadFileException;

/**
 * A driver's binary in a checksummed wrapper, because a damaged binary can kill the process or run
 * with wrong results. docs/runtime.md gives the format.
 *
 * @param target the device and driver; empty for a vendor's bare binary
 * @param signatures each kernel's parameters, which a driver need not keep in its binary
 */
@SuppressWarnings("ArrayRecordComponent") // Only passed from the file to the driver.
record ProgramFile(String target, String options, Map<String, String> signatures, byte[] binary) {
  static final int VERSION = 1;

  private static final byte[] MAGIC = "OCLVPROG".getBytes(StandardCharsets.US_ASCII);
  private static final byte[] ELF_MAGIC = {0x7f, 'E', 'L', 'F'};
  private static final int MAX_BYTES = 1 << 30;

  /** Also takes an ELF file, which is what FPGA compilers write. */
  static ProgramFile read(Path file) {
    byte[] bytes = UserFiles.read(file, MAX_BYTES);
    if (startsWith(bytes, ELF_MAGIC)) {
      return new ProgramFile("", "", Map.of(), bytes);
    }
    if (!startsWith(bytes, MAGIC)) {
      throw new BadFileException(file, "it is neither an oclvision program nor an ELF binary");
    }
    int end = bytes.length - Integer.BYTES;
    if (end < MAGIC.length || ByteBuffer.wrap(bytes).getInt(end) != checksum(bytes, end)) {
      throw new BadFileException(file, "it is damaged or cut off: its checksum is wrong");
    }
    try (DataInputStream in =
        new DataInputStream(new ByteArrayInputStream(bytes, MAGIC.length, end - MAGIC.length))) {
      int version = in.readInt();
      if (version != VERSION) {
        throw new BadFileException(file, "its format " + version + " needs a newer oclvision");
      }
      return new ProgramFile(in.readUTF(), in.readUTF(), readSignatures(in), in.readAllBytes());
    } catch (IOException e) {
      throw new BadFileException(file, "its header is malformed", e);
    }
  }

  void write(Path file) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (DataOutputStream out = new DataOutputStream(bytes)) {
      out.write(MAGIC);
      out.writeInt(VERSION);
      out.writeUTF(target);
      out.writeUTF(options);
      out.writeInt(signatures.size());
      for (Map.Entry<String, String> kernel : new TreeMap<>(signatures).entrySet()) {
        out.writeUTF(kernel.getKey());
        out.writeUTF(kernel.getValue());
      }
      out.write(binary);
      out.writeInt(checksum(bytes.toByteArray(), bytes.size()));
    }
    UserFiles.writeAtomically(file, bytes::writeTo);
  }

  private static Map<String, String> readSignatures(DataInputStream in) throws IOException {
    Map<String, String> signatures = new TreeMap<>();
    for (int kernels = in.readInt(); kernels > 0; kernels--) {
      signatures.put(in.readUTF(), in.readUTF());
    }
    return signatures;
  }

  private static boolean startsWith(byte[] bytes, byte[] prefix) {
    return Arrays.equals(bytes, 0, Math.min(bytes.length, prefix.length), prefix, 0, prefix.length);
  }

  private static int checksum(byte[] bytes, int length) {
    CRC32C crc = new CRC32C();
    crc.update(bytes, 0, length);
    return (int) crc.getValue();
  }
}
