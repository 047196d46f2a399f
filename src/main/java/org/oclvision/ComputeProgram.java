package org.oclvision;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.oclvision.internal.Programs;
import org.oclvision.internal.Resource;
import org.oclvision.internal.Session;
import org.oclvision.internal.bindings.Program;

/** OpenCL C, built for one accelerator. Thread-safe. */
public final class ComputeProgram implements AutoCloseable {
  /** Where a program's binary came from. */
  public enum Origin {
    SOURCE,
    CACHE,
    FILE
  }

  private final Session session;
  private final Resource<Program> program;
  private final Origin origin;
  private final String options;

  private ComputeProgram(Session session, Programs.Built built) {
    this.session = session;
    this.program = built.program();
    this.origin = built.origin();
    this.options = built.options();
  }

  static ComputeProgram compile(Session session, String source, String options) {
    return new ComputeProgram(session, session.programs().compile("a program", source, options));
  }

  static ComputeProgram load(Session session, Path binary) {
    return new ComputeProgram(session, session.programs().load(binary));
  }

  public Origin origin() {
    return origin;
  }

  /** The kernels' names, sorted. */
  public List<String> kernelNames() {
    String names = session.call("listing kernels", call -> call.use(program).kernelNames());
    return List.of(names.split(";", -1)).stream().filter(name -> !name.isEmpty()).sorted().toList();
  }

  /**
   * Writes the binary, with a checksum, for {@link Accelerator#loadProgram}. The write is atomic.
   */
  public void save(Path file) {
    try {
      session.programs().save(program, options, file);
    } catch (IOException e) {
      throw new BadFileException(file, e);
    }
  }

  @Override
  public void close() {
    program.close();
  }
}
