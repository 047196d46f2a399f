package org.oclvision.internal;

import java.io.DataInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import org.oclvision.BadFileException;
import org.oclvision.internal.launch.Parameter;

/**
 * One program's binary. docs/runtime.md gives the format.
 *
 * @param target the device and driver; empty for a vendor's bare binary
 * @param signatures each kernel's parameters, which a driver need not keep in its binary
 */
@SuppressWarnings("ArrayRecordComponent") // Only passed from the file to the driver.
record ProgramFile(String target, String options, Map<String, String> signatures, byte[] binary) {
  static final int VERSION = 1;

  private static final SealedFile FORMAT = new SealedFile("OCLVPROG", VERSION);
  private static final String ELF_MARK = "\177ELF";

  static ProgramFile read(Path file) {
    return parse(file, UserFiles.read(file, SealedFile.MAX_BYTES));
  }

  /** Also takes an ELF file, which is what FPGA compilers write. */
  static ProgramFile parse(Path file, byte[] bytes) {
    if (SealedFile.startsWith(bytes, ELF_MARK)) {
      return new ProgramFile("", "", Map.of(), bytes);
    }
    if (ProgramBundle.FORMAT.marks(bytes)) {
      throw new BadFileException(
          file, "it holds a feature's programs, which go to AcceleratorOptions.Builder.binary");
    }
    if (!FORMAT.marks(bytes)) {
      throw new BadFileException(file, "it is neither an oclvision program nor an ELF binary");
    }
    return FORMAT.open(
        file,
        bytes,
        in -> new ProgramFile(in.readUTF(), in.readUTF(), readSignatures(in), in.readAllBytes()));
  }

  void write(Path file) throws IOException {
    FORMAT.write(
        file,
        out -> {
          out.writeUTF(target);
          out.writeUTF(options);
          out.writeInt(signatures.size());
          for (Map.Entry<String, String> kernel : new TreeMap<>(signatures).entrySet()) {
            out.writeUTF(kernel.getKey());
            out.writeUTF(kernel.getValue());
          }
          out.write(binary);
        });
  }

  private static Map<String, String> readSignatures(DataInputStream in) throws IOException {
    Map<String, String> signatures = new TreeMap<>();
    for (int kernels = in.readInt(); kernels > 0; kernels--) {
      signatures.put(in.readUTF(), in.readUTF());
    }
    if (!signatures.values().stream().allMatch(Parameter::areWellFormed)) {
      throw new IOException("not a kernel's parameters");
    }
    return signatures;
  }
}
