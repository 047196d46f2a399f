package org.oclvision.internal;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.oclvision.BadFileException;

/** The programs that were built ahead for one session, from the files that the user named. */
final class Binaries {
  record Entry(Path file, ProgramStamp stamp, ProgramFile contents) {}

  private final List<Entry> entries = new ArrayList<>();

  /** Checks all that can be known of the files before a feature asks for its program. */
  Binaries(List<Path> files, Programs programs) {
    for (Path file : files) {
      int before = entries.size();
      add(file, programs);
      if (entries.size() == before) {
        throw new BadFileException(
            file, "it holds none of oclvision's programs; \"oclvision compile\" writes those");
      }
    }
  }

  /** Needs at least one file. A refusal names the one that comes closest, and how it differs. */
  Entry find(ProgramSpec spec, ProgramStamp wanted) {
    List<Entry> close = entries;
    close = narrow(close, it -> it.program().equals(wanted.program()), "it lacks " + spec.file());
    close =
        narrow(
            close,
            it -> it.version().equals(wanted.version()),
            "it was built from another version of " + spec.file() + "; compile it again");
    Optional<Entry> exact =
        close.stream().filter(it -> it.stamp.build().equals(wanted.build())).findFirst();
    if (exact.isPresent()) {
      return exact.get();
    }
    if (spec.purpose().isEmpty()) {
      throw new BadFileException(
          close.get(0).file,
          "it was built for other formats, sizes, tuning or devices, and lacks " + spec);
    }
    close =
        narrow(
            close,
            it -> it.purpose().equals(wanted.purpose()),
            "it was built for another geometry than " + spec.purpose());
    throw new BadFileException(
        close.get(0).file, "it was built for another device, schedule or tuning");
  }

  private static List<Entry> narrow(List<Entry> all, Predicate<ProgramStamp> fits, String problem) {
    List<Entry> fitting = all.stream().filter(entry -> fits.test(entry.stamp)).toList();
    if (fitting.isEmpty()) {
      throw new BadFileException(all.get(0).file, problem);
    }
    return fitting;
  }

  private void add(Path file, Programs programs) {
    byte[] bytes = UserFiles.read(file, SealedFile.MAX_BYTES);
    if (ProgramBundle.FORMAT.marks(bytes)) {
      ProgramBundle.parse(file, bytes)
          .forEach(
              (stamp, contents) -> {
                programs.requireTarget(file, contents);
                entries.add(new Entry(file, stamp, contents));
              });
      return;
    }
    ProgramFile contents = ProgramFile.parse(file, bytes);
    for (String kernel : programs.kernelNames(file, contents)) {
      ProgramStamp.parse(kernel).ifPresent(stamp -> entries.add(new Entry(file, stamp, contents)));
    }
  }
}
