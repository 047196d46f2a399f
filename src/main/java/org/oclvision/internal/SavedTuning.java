package org.oclvision.internal;

import java.io.DataInputStream;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.oclvision.BadFileException;
import org.oclvision.ComputeDevice;
import org.oclvision.Schedule;

/** What a search found best for one device and driver. It lies beside the cached programs. */
record SavedTuning(Schedule schedule, Map<String, Integer> values) {
  private static final SealedFile FORMAT = new SealedFile("OCLVTUNE", 1);
  private static final int MAX_BYTES = 1 << 20;

  /** A damaged file only costs speed. */
  static Optional<SavedTuning> find(Path folder, ComputeDevice device) {
    Path file = fileIn(folder, device);
    if (!Files.isRegularFile(file)) {
      return Optional.empty();
    }
    try {
      return Optional.of(parse(file, UserFiles.read(file, MAX_BYTES)));
    } catch (BadFileException e) {
      Session.LOG.log(Level.WARNING, "ignoring the saved tuning: {0}", e.getMessage());
      return Optional.empty();
    }
  }

  static SavedTuning parse(Path file, byte[] bytes) {
    if (!FORMAT.marks(bytes)) {
      throw new BadFileException(file, "it is no saved tuning");
    }
    return FORMAT.open(file, bytes, SavedTuning::read);
  }

  Path write(Path folder, ComputeDevice device) {
    Path file = fileIn(folder, device);
    try {
      ProgramCache.createFolder(folder);
      FORMAT.write(
          file,
          out -> {
            out.writeUTF(schedule.name());
            out.writeInt(values.size());
            for (Map.Entry<String, Integer> value : values.entrySet()) {
              out.writeUTF(value.getKey());
              out.writeInt(value.getValue());
            }
          });
    } catch (IOException e) {
      throw new BadFileException(file, "it cannot be written: " + e.getMessage(), e);
    }
    return file;
  }

  private static SavedTuning read(DataInputStream in) throws IOException {
    String name = in.readUTF();
    Schedule schedule =
        Stream.of(Schedule.values())
            .filter(it -> it.name().equals(name))
            .findFirst()
            .orElseThrow(() -> new IOException("an unknown schedule"));
    Map<String, Integer> values = new TreeMap<>();
    for (int left = in.readInt(); left > 0; left--) {
      values.put(in.readUTF(), in.readInt());
    }
    return new SavedTuning(schedule, values);
  }

  /** A release with another table may give the values other meanings. */
  private static Path fileIn(Path folder, ComputeDevice device) {
    return folder.resolve(ProgramCache.key(Programs.target(device), Tuning.table()) + ".tuning");
  }
}
