package org.oclvision;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.oclvision.internal.ProgramSpec;
import org.oclvision.internal.Programs;
import org.oclvision.internal.UserFiles;

/**
 * Programs of the library's features, to be built ahead for {@link
 * AcceleratorOptions.Builder#binary}. {@link Accelerator#usedPrograms} makes one. Immutable.
 */
public final class ProgramSet {
  private final Programs programs;
  private final List<ProgramSpec> specs;

  ProgramSet(Programs programs) {
    this.programs = programs;
    this.specs = programs.used();
  }

  public int size() {
    return specs.size();
  }

  /**
   * Builds them with the device's compiler, and writes the binaries into one file with a checksum.
   * The accelerator must still be open. The write is atomic.
   *
   * @throws ProgramBuildException if the device has no compiler
   */
  public void save(Path file) {
    try {
      programs.saveAll(specs, file);
    } catch (IOException e) {
      throw new BadFileException(file, e);
    }
  }

  /**
   * Writes them for a vendor's offline compiler: for each, a {@code .cl} file that includes nothing
   * and an {@code .options} file of the same name. The folder is created if need be.
   *
   * @return the {@code .cl} files
   */
  public List<Path> writeSources(Path folder) {
    List<Path> sources = new ArrayList<>();
    try {
      Files.createDirectories(folder);
      for (ProgramSpec spec : specs) {
        Programs.Source source = programs.stampedSource(spec);
        sources.add(write(folder.resolve(source.name() + ".cl"), source.text()));
        write(folder.resolve(source.name() + ".options"), source.options() + "\n");
      }
    } catch (IOException e) {
      throw new BadFileException(folder, e);
    }
    return List.copyOf(sources);
  }

  private static Path write(Path file, String text) throws IOException {
    UserFiles.writeAtomically(file, out -> out.write(text.getBytes(StandardCharsets.UTF_8)));
    return file;
  }
}
