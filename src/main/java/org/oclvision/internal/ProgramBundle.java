package org.oclvision.internal;

import java.io.DataInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;

/** The binaries of several of our programs, in one file. docs/fpga.md gives the format. */
final class ProgramBundle {
  static final SealedFile FORMAT = new SealedFile("OCLVPACK", 1);

  private ProgramBundle() {}

  static Map<ProgramStamp, ProgramFile> parse(Path file, byte[] bytes) {
    return FORMAT.open(file, bytes, ProgramBundle::readPrograms);
  }

  static void write(Path file, Map<ProgramStamp, ProgramFile> programs) throws IOException {
    FORMAT.write(
        file,
        out -> {
          out.writeInt(programs.size());
          for (Map.Entry<ProgramStamp, ProgramFile> entry : programs.entrySet()) {
            ProgramFile program = entry.getValue();
            out.writeUTF(entry.getKey().kernelName());
            out.writeUTF(program.target());
            out.writeUTF(program.options());
            out.writeInt(program.binary().length);
            out.write(program.binary());
          }
        });
  }

  private static Map<ProgramStamp, ProgramFile> readPrograms(DataInputStream in)
      throws IOException {
    Map<ProgramStamp, ProgramFile> programs = new LinkedHashMap<>();
    for (int remaining = in.readInt(); remaining > 0; remaining--) {
      ProgramStamp stamp =
          ProgramStamp.parse(in.readUTF()).orElseThrow(() -> new IOException("not a stamp"));
      String target = in.readUTF();
      String options = in.readUTF();
      int length = in.readInt();
      if (length <= 0 || length > in.available()) {
        throw new IOException("a binary of " + length + " bytes");
      }
      programs.put(stamp, new ProgramFile(target, options, Map.of(), in.readNBytes(length)));
    }
    return programs;
  }
}
