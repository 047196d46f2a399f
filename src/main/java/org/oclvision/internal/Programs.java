package org.oclvision.internal;

import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.oclvision.AcceleratorOptions;
import org.oclvision.BadFileException;
import org.oclvision.ComputeDevice;
import org.oclvision.ComputeProgram.Origin;
import org.oclvision.OclVisionException;
import org.oclvision.ProgramBuildException;
import org.oclvision.internal.bindings.Program;
import org.oclvision.internal.launch.Signatures;

/** Builds one session's programs: from the cache, from source or from a binary file. */
public final class Programs {
  /** Makes the driver describe the kernels' parameters, which then travel with the binary. */
  public static final String WITH_SIGNATURES = "-cl-kernel-arg-info";

  /**
   * A built program.
   *
   * @param options what its binary must be built with again
   * @param signatures by kernel, as {@link Signatures} gives them; empty if not asked for
   */
  public record Built(
      Resource<Program> program, Origin origin, String options, Map<String, String> signatures) {}

  private final Session session;
  private final Optional<ProgramCache> cache;

  Programs(Session session, AcceleratorOptions options) {
    this.session = session;
    this.cache =
        options.cacheFolder().map(folder -> new ProgramCache(folder, options.cacheLimitBytes()));
  }

  /** {@code name} stands for the program in errors and in the log. */
  public Built compile(String name, String source, String options) {
    // The key cannot see what the driver's preprocessor would read from other files.
    Optional<ProgramCache> usable =
        cache.filter(unused -> !ProgramCache.readsFiles(source, options));
    String key = ProgramCache.key("format " + ProgramFile.VERSION, target(), options, source);
    Optional<Built> cached = usable.flatMap(it -> it.find(key)).flatMap(this::tryCached);
    if (cached.isPresent()) {
      Session.LOG.log(Level.DEBUG, "took {0} from the cache", name);
      return cached.get();
    }
    long start = System.nanoTime();
    Built built = build(name, source, options);
    usable.ifPresent(it -> it.store(key, () -> binaryOf(built)));
    Session.LOG.log(
        Level.DEBUG, "built {0} in {1} ms", name, (System.nanoTime() - start) / 1000000);
    return built;
  }

  public Built compile(ProgramSpec spec) {
    return compile(spec.file(), spec.source(session.tuning().schedule()), spec.options());
  }

  /** Loads a file of ours, or a vendor's binary. */
  public Built load(Path file) {
    ProgramFile contents = ProgramFile.read(file);
    if (!contents.target().isEmpty() && !contents.target().equals(target())) {
      throw new BadFileException(
          file, "it was built for " + contents.target() + ", and this is " + target());
    }
    try {
      return fromBinary(contents, Origin.FILE);
    } catch (OclVisionException e) {
      throw new BadFileException(file, "the driver refuses it: " + e.getMessage(), e);
    }
  }

  public void save(Built built, Path file) throws IOException {
    binaryOf(built).write(file);
  }

  /** Sorted. */
  public static List<String> kernelNames(Program program) {
    return Arrays.stream(program.kernelNames().split(";"))
        .filter(name -> !name.isEmpty())
        .sorted()
        .toList();
  }

  private Built build(String name, String source, String options) {
    try {
      return session.call("building " + name, call -> fromSource(call, source, options));
    } catch (ProgramBuildException e) {
      throw BuildLogs.withOwnLines(e, source);
    }
  }

  private static Built fromSource(Call call, String source, String options) {
    Program program = Program.fromSource(call.context(), source, options);
    if (options.contains(HopperPtx.OPTION)) {
      program = HopperPtx.rebuild(call.context(), program, options);
    }
    Resource<Program> resource = call.own(program, "program");
    Map<String, String> signatures =
        options.contains(WITH_SIGNATURES)
            ? Signatures.of(call, call.use(resource), source, options)
            : Map.of();
    return new Built(resource, Origin.SOURCE, options, signatures);
  }

  private Optional<Built> tryCached(ProgramFile entry) {
    try {
      return Optional.of(fromBinary(entry, Origin.CACHE));
    } catch (OclVisionException e) {
      Session.LOG.log(Level.DEBUG, "the driver refuses a cached program", e);
      return Optional.empty();
    }
  }

  private Built fromBinary(ProgramFile file, Origin origin) {
    byte[] binary = file.binary();
    Resource<Program> program =
        session.call(
            "loading a program",
            call ->
                call.own(
                    Program.fromBinary(call.context(), binary, binary.length, file.options()),
                    "program"));
    return new Built(program, origin, file.options(), file.signatures());
  }

  private ProgramFile binaryOf(Built built) {
    return session.call(
        "reading a program's binary",
        call -> {
          Program program = call.use(built.program());
          byte[] binary = new byte[Math.toIntExact(program.binarySize())];
          if (binary.length == 0) {
            throw new OclVisionException(session.device().name() + " gives no program binaries");
          }
          program.copyBinary(binary);
          return new ProgramFile(target(), built.options(), built.signatures(), binary);
        });
  }

  /** All that decides whether a binary fits. */
  private String target() {
    ComputeDevice device = session.device();
    return "%s (%s; driver %s; %s)"
        .formatted(
            device.name(), device.version(), device.driverVersion(), device.platformVersion());
  }
}
