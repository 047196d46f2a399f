package org.oclvision.cli.pose;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads values as gflags does, which parses OpenPose's command line. */
final class FlagValues {
  private static final List<String> ON = List.of("true", "t", "yes", "y", "1");
  private static final List<String> OFF = List.of("false", "f", "no", "n", "0");

  private FlagValues() {}

  static boolean isOff(String value) {
    return OFF.contains(value.toLowerCase(Locale.ROOT));
  }

  /** For what follows the sign in {@code --flag=1}. */
  static final class Switch implements ITypeConverter<Boolean> {
    @Override
    public Boolean convert(String value) {
      boolean on = ON.contains(value.toLowerCase(Locale.ROOT));
      if (!on && !isOff(value)) {
        throw new TypeConversionException("'" + value + "' is neither true nor false");
      }
      return on;
    }
  }

  /** An empty name leaves the flag unset; to Java it would be the current folder. */
  static final class OptionalPath implements ITypeConverter<@Nullable Path> {
    @Override
    public @Nullable Path convert(String value) {
      return value.isEmpty() ? null : Path.of(value);
    }
  }
}
