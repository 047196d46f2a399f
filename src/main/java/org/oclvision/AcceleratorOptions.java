package org.oclvision;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.oclvision.internal.UserCacheFolder;

/**
 * How to open an {@link Accelerator}. Immutable.
 *
 * <p>Device, cache folder and schedule default to the system properties {@code oclvision.device},
 * {@code oclvision.cache} and {@code oclvision.schedule}, then to the environment variables {@code
 * OCLVISION_DEVICE}, {@code OCLVISION_CACHE} and {@code OCLVISION_SCHEDULE}.
 */
public final class AcceleratorOptions {
  private static final int MAX_FRAMES_IN_FLIGHT = 64;

  private final Builder values;

  private AcceleratorOptions(Builder values) {
    this.values = values;
  }

  public static Builder builder() {
    return new Builder();
  }

  public Builder toBuilder() {
    return values.copy();
  }

  /** The request for a device; empty for the best one. */
  public Optional<String> device() {
    return Optional.ofNullable(values.device).or(() -> setting("device"));
  }

  /** Where built programs are kept; empty when they are not. */
  public Optional<Path> cacheFolder() {
    if (!values.caching) {
      return Optional.empty();
    }
    if (values.cacheFolder != null) {
      return Optional.of(values.cacheFolder);
    }
    Optional<String> named = setting("cache");
    return named.isPresent()
        ? named.filter(name -> !name.equalsIgnoreCase("off")).map(Path::of)
        : UserCacheFolder.find().map(folder -> folder.resolve("oclvision"));
  }

  public long cacheLimitBytes() {
    return values.cacheLimitBytes;
  }

  /** The forced schedule; empty for the device's own. */
  public Optional<Schedule> schedule() {
    return Optional.ofNullable(values.schedule)
        .or(() -> setting("schedule").map(AcceleratorOptions::scheduleNamed));
  }

  /** The tile sizes that replace the built-in ones. */
  public Map<String, Integer> tuning() {
    return Map.copyOf(values.tuning);
  }

  /** Binaries are built with the built-in tuning, so that they fit every device of their kind. */
  public boolean usesSavedTuning() {
    return values.usesSavedTuning && values.compiles;
  }

  /** The files from which features take their programs. */
  public List<Path> binaries() {
    return List.copyOf(values.binaries);
  }

  /** Whether source may be compiled, on a device that can. */
  public boolean compiles() {
    return values.compiles;
  }

  public int framesInFlight() {
    return values.framesInFlight;
  }

  private static Schedule scheduleNamed(String name) {
    try {
      return Schedule.valueOf(name.toUpperCase(Locale.ROOT));
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "there is no schedule \"" + name + "\"; choose cpu, gpu or nvidia", e);
    }
  }

  private static Optional<String> setting(String name) {
    return present(System.getProperty("oclvision." + name))
        .or(() -> present(System.getenv("OCLVISION_" + name.toUpperCase(Locale.ROOT))));
  }

  private static Optional<String> present(@Nullable String value) {
    return Optional.ofNullable(value).map(String::strip).filter(text -> !text.isEmpty());
  }

  /** Starts with the defaults. Not thread-safe. */
  public static final class Builder {
    private @Nullable String device;
    private boolean caching = true;
    private @Nullable Path cacheFolder;
    private long cacheLimitBytes = 256L << 20;
    private @Nullable Schedule schedule;
    private final Map<String, Integer> tuning = new HashMap<>();
    private final List<Path> binaries = new ArrayList<>();
    private boolean compiles = true;
    private boolean usesSavedTuning = true;
    private int framesInFlight = 4;

    private Builder() {}

    /** Takes an index, {@code gpu}, {@code cpu}, {@code fpga}, or part of a name. */
    public Builder device(String request) {
      device = request.strip();
      return this;
    }

    public Builder device(ComputeDevice choice) {
      return device(Integer.toString(choice.index()));
    }

    /** Keeps built programs in this folder. */
    public Builder cacheFolder(Path folder) {
      caching = true;
      cacheFolder = Objects.requireNonNull(folder);
      return this;
    }

    /** Builds every program from source. */
    public Builder withoutCache() {
      caching = false;
      return this;
    }

    /** Past this size, 256 MiB by default, the programs that were used longest ago are removed. */
    public Builder cacheLimitBytes(long bytes) {
      if (bytes <= 0) {
        throw new IllegalArgumentException("the cache limit must be positive, not " + bytes);
      }
      cacheLimitBytes = bytes;
      return this;
    }

    /** Forces a schedule, so that a CPU device can test the code that a GPU runs. */
    public Builder schedule(Schedule forced) {
      schedule = Objects.requireNonNull(forced);
      return this;
    }

    /**
     * Replaces one value of kernels/tuning.properties, such as {@code hog.SCORE_ROWS}. This is for
     * people who tune kernels: the names may change with any release.
     */
    public Builder tune(String name, int value) {
      tuning.put(Objects.requireNonNull(name), value);
      return this;
    }

    /**
     * Adds a file from which features take their programs, and implies {@link #withoutCompiler}. It
     * comes from {@link ProgramSet#save}, or is what a vendor's compiler made of {@link
     * ProgramSet#writeSources}, such as an .aocx. A file that is damaged or does not fit gives a
     * {@link BadFileException} with the reason.
     */
    public Builder binary(Path file) {
      binaries.add(Objects.requireNonNull(file));
      return withoutCompiler();
    }

    /** Ignores what {@link Accelerator#saveTuning} or {@code oclvision tune} has saved. */
    public Builder withoutSavedTuning() {
      usesSavedTuning = false;
      return this;
    }

    /** Treats the device as one that has no compiler, like an FPGA board. */
    public Builder withoutCompiler() {
      compiles = false;
      return this;
    }

    /** How many asynchronous frames may be unfinished at once: from 1 to 64, and 4 by default. */
    public Builder framesInFlight(int frames) {
      if (frames < 1 || frames > MAX_FRAMES_IN_FLIGHT) {
        throw new IllegalArgumentException(
            "frames in flight must be from 1 to " + MAX_FRAMES_IN_FLIGHT + ", not " + frames);
      }
      framesInFlight = frames;
      return this;
    }

    public AcceleratorOptions build() {
      return new AcceleratorOptions(copy());
    }

    private Builder copy() {
      Builder copy = new Builder();
      copy.device = device;
      copy.caching = caching;
      copy.cacheFolder = cacheFolder;
      copy.cacheLimitBytes = cacheLimitBytes;
      copy.schedule = schedule;
      copy.tuning.putAll(tuning);
      copy.binaries.addAll(binaries);
      copy.compiles = compiles;
      copy.usesSavedTuning = usesSavedTuning;
      copy.framesInFlight = framesInFlight;
      return copy;
    }
  }
}
