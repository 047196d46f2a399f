package org.oclvision;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.oclvision.internal.KernelSources;
import org.oclvision.internal.Programs;
import org.oclvision.internal.ResourceCache;
import org.oclvision.internal.Session;
import org.oclvision.internal.launch.Launcher;

/** OpenCL C, built for one accelerator. Thread-safe. */
public final class ComputeProgram implements AutoCloseable {
  /** Where a program's binary came from. */
  public enum Origin {
    SOURCE,
    CACHE,
    FILE
  }

  private final Session session;
  private final Programs.Built built;
  private final ResourceCache<String, Launcher> kernels =
      new ResourceCache<>("program", Integer.MAX_VALUE);

  private ComputeProgram(Session session, Supplier<Programs.Built> build) {
    long start = System.nanoTime();
    this.session = session;
    this.built = build.get();
    session.recordTime("set-up", Duration.ofNanos(System.nanoTime() - start));
  }

  static ComputeProgram compile(Session session, String source, String options) {
    String whole = KernelSources.withPublicHeaders(source);
    String described = (options.strip() + " " + Programs.WITH_SIGNATURES).strip();
    return new ComputeProgram(
        session, () -> session.programs().compile("a program", whole, described));
  }

  static ComputeProgram load(Session session, Path binary) {
    return new ComputeProgram(session, () -> session.programs().load(binary));
  }

  public Origin origin() {
    return built.origin();
  }

  /** The kernels' names, sorted. */
  public List<String> kernelNames() {
    return session.call("listing kernels", call -> Programs.kernelNames(call.use(built.program())));
  }

  /** A kernel by its name. It needs no closing, and is usable until this program is closed. */
  public ComputeKernel kernel(String name) {
    Launcher launcher =
        session.call(
            "making the kernel " + name,
            call -> kernels.get(call, name, () -> Launcher.create(call, built, name)));
    return new ComputeKernel(this, launcher);
  }

  /**
   * Writes the binary, with a checksum, for {@link Accelerator#loadProgram}. The write is atomic.
   */
  public void save(Path file) {
    try {
      session.programs().save(built, file);
    } catch (IOException e) {
      throw new BadFileException(file, e);
    }
  }

  @Override
  public void close() {
    kernels.close();
    built.program().close();
  }
}
