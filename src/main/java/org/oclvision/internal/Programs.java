package org.oclvision.internal;

import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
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

  /** A program as a vendor's offline compiler takes it. */
  public record Source(String name, String text, String options) {}

  private final Session session;
  private final AcceleratorOptions settings;
  private final Map<String, ProgramSpec> used = Collections.synchronizedMap(new LinkedHashMap<>());
  private volatile @Nullable Binaries binaries;
  private final Optional<ProgramCache> cache;

  Programs(Session session, AcceleratorOptions options) {
    this.session = session;
    this.settings = options;
    this.cache =
        options.cacheFolder().map(folder -> new ProgramCache(folder, options.cacheLimitBytes()));
  }

  /** Once the device has passed its self-test, whose program belongs to no feature. */
  void start() {
    used.clear();
    if (!settings.binaries().isEmpty()) {
      binaries = new Binaries(settings.binaries(), this);
    }
  }

  boolean mayCompile() {
    return settings.compiles() && session.device().hasCompiler();
  }

  /** One of our programs: from the binaries if the user named any. */
  public Built compile(ProgramSpec spec) {
    used.putIfAbsent(spec.toString(), spec);
    Binaries prebuilt = binaries;
    if (prebuilt == null) {
      requireCompiler(mayCompile(), spec.file());
      return throughCache(cache, spec.file(), sourceOf(spec), spec.options());
    }
    Binaries.Entry entry = prebuilt.find(spec, stampOf(spec));
    Session.LOG.log(Level.DEBUG, "took {0} from {1}", spec.file(), entry.file());
    return load(entry.file(), entry.contents());
  }

  /** A user's program. {@code name} stands for the program in errors and in the log. */
  public Built compile(String name, String source, String options) {
    requireCompiler(mayCompile(), name);
    // The key cannot see what the driver's preprocessor would read from other files.
    boolean cacheable = !ProgramCache.readsFiles(source, options);
    return throughCache(cacheable ? cache : Optional.empty(), name, source, options);
  }

  private Built throughCache(
      Optional<ProgramCache> usable, String name, String source, String options) {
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

  /** Loads a file of ours, or a vendor's binary. */
  public Built load(Path file) {
    return load(file, ProgramFile.read(file));
  }

  private Built load(Path file, ProgramFile contents) {
    requireTarget(file, contents);
    try {
      return fromBinary(contents, Origin.FILE);
    } catch (OclVisionException e) {
      throw new BadFileException(
          file,
          "the driver refuses it, so it is damaged or for another device: " + e.getMessage(),
          e);
    }
  }

  void requireTarget(Path file, ProgramFile contents) {
    if (!contents.target().isEmpty() && !contents.target().equals(target())) {
      throw new BadFileException(
          file, "it was built for " + contents.target() + ", and this is " + target());
    }
  }

  /** What {@link #compile(ProgramSpec)} has been asked for. */
  public List<ProgramSpec> used() {
    synchronized (used) {
      return List.copyOf(used.values());
    }
  }

  /** Uses the device's compiler even if features may not. */
  public void saveAll(List<ProgramSpec> specs, Path file) throws IOException {
    requireCompiler(session.device().hasCompiler(), "binaries");
    Map<ProgramStamp, ProgramFile> bundle = new LinkedHashMap<>();
    for (ProgramSpec spec : specs) {
      Built built = throughCache(cache, spec.file(), sourceOf(spec), spec.options());
      try {
        bundle.put(stampOf(spec), binaryOf(built));
      } finally {
        built.program().retire();
      }
    }
    ProgramBundle.write(file, bundle);
  }

  /** With a kernel whose name says which program it is. */
  public Source stampedSource(ProgramSpec spec) {
    ProgramStamp stamp = stampOf(spec);
    String heading = ("// oclvision's " + spec.file() + " " + spec.purpose()).strip() + "\n";
    return new Source(
        stamp.program() + "_" + stamp.build(),
        heading + sourceOf(spec) + stamp.kernel(),
        spec.options());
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

  List<String> kernelNames(Path file, ProgramFile contents) {
    Resource<Program> program = load(file, contents).program();
    try {
      return session.call("listing kernels", call -> kernelNames(call.use(program)));
    } finally {
      program.retire();
    }
  }

  private void requireCompiler(boolean available, String name) {
    if (!available) {
      throw new ProgramBuildException(
          ("cannot build %s on %s without a compiler; name a binary, such as one that the vendor's"
                  + " compiler made of what \"oclvision compile --source\" writes")
              .formatted(name, session.device().name()),
          "CL_COMPILER_NOT_AVAILABLE",
          "");
    }
  }

  private String sourceOf(ProgramSpec spec) {
    return spec.source(session.tuning().schedule());
  }

  private ProgramStamp stampOf(ProgramSpec spec) {
    return ProgramStamp.of(spec, session.tuning().schedule());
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
          byte[] binary = bytesOf(call.use(built.program()));
          if (binary.length == 0) {
            throw new OclVisionException(session.device().name() + " gives no program binaries");
          }
          return new ProgramFile(target(), built.options(), built.signatures(), binary);
        });
  }

  static byte[] bytesOf(Program program) {
    byte[] binary = new byte[Math.toIntExact(program.binarySize())];
    if (binary.length > 0) {
      program.copyBinary(binary);
    }
    return binary;
  }

  private String target() {
    return target(session.device());
  }

  /** All that decides whether a binary fits. */
  static String target(ComputeDevice device) {
    return "%s (%s; driver %s; %s)"
        .formatted(
            device.name(), device.version(), device.driverVersion(), device.platformVersion());
  }
}
