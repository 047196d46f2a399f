package org.oclvision.depth;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.oclvision.BadFileException;

/** The files that a calibration is read from, and which of them has the say on each part. */
final class CalibrationSources {
  private static final Pattern CANDIDATE = Pattern.compile("(?i)[^.].*\\.(ya?ml|xml|json|txt)");

  /** A fault in one of these is never passed over, even where the rest would do without it. */
  private static final Pattern ESSENTIAL =
      Pattern.compile("(?i)calib_(color|ir|pose|depth)\\.ya?ml");

  /** The earlier outranks the later. */
  private enum Rank {
    NAMED_FOR_ONE_PART,
    NAMED,
    IN_A_FOLDER,
    NAMED_AS_A_CAMERA
  }

  private record Source(CalibrationFile file, Rank rank) {}

  private final Path first;
  private final Map<Path, Source> sources = new LinkedHashMap<>();

  /** Of files in folders, which may be about anything. Told if the calibration stays incomplete. */
  private final List<BadFileException> faults = new ArrayList<>();

  private CalibrationSources(Path first) {
    this.first = first;
  }

  static CalibrationSources read(List<Path> paths, Collection<Path> cameraFiles) {
    if (paths.isEmpty() && cameraFiles.isEmpty()) {
      throw new IllegalArgumentException("a calibration needs at least one file or folder");
    }
    CalibrationSources all =
        new CalibrationSources((paths.isEmpty() ? cameraFiles : paths).iterator().next());
    for (Path path : paths) {
      if (!Files.isDirectory(path)) {
        CalibrationFile file = requireContents(CalibrationFile.read(path));
        all.add(file, file.mainParts() > 1 ? Rank.NAMED : Rank.NAMED_FOR_ONE_PART);
      }
    }
    paths.stream().filter(Files::isDirectory).forEach(all::addFolder);
    for (Path path : cameraFiles) {
      if (!all.sources.containsKey(keyOf(path))) {
        all.add(CalibrationFile.read(path), Rank.NAMED_AS_A_CAMERA);
      }
    }
    all.requireNamedFilesUsable(cameraFiles);
    return all;
  }

  CalibrationFile file(Path path) {
    return Objects.requireNonNull(sources.get(keyOf(path))).file();
  }

  boolean includeRealSense() {
    return sources.values().stream().anyMatch(source -> source.file().isFromRealSense);
  }

  /** The file of the highest rank among those that hold a part. */
  Optional<CalibrationFile> choose(String part, Predicate<CalibrationFile> holdsIt) {
    for (Rank rank : Rank.values()) {
      List<CalibrationFile> files =
          sources.values().stream()
              .filter(source -> source.rank() == rank)
              .map(Source::file)
              .filter(holdsIt)
              .toList();
      if (files.size() > 1) {
        throw new BadFileException(
            first,
            "there are several candidates for the %s: %s. Which one? %s"
                .formatted(
                    part,
                    files.stream().map(this::shortName).collect(Collectors.joining(", ")),
                    rank == Rank.IN_A_FOLDER ? "Name its file as well" : "Leave the others out"));
      }
      if (files.size() == 1) {
        return Optional.of(files.get(0));
      }
    }
    return Optional.empty();
  }

  Optional<Double> value(String part, Function<CalibrationFile, @Nullable Double> entry) {
    return choose(part, file -> entry.apply(file) != null).map(entry);
  }

  BadFileException lacks(Role role) {
    return sources.values().stream()
        .map(Source::file)
        .filter(file -> file.unnamedCamera != null && faults.isEmpty())
        .findFirst()
        .map(CalibrationSources::unnamed)
        .orElseGet(() -> lacks("the " + role + "'s intrinsics are missing; add its file"));
  }

  BadFileException lacks(String problem) {
    return new BadFileException(
        first,
        faults.isEmpty() ? problem : problem + ". Could not use " + faults.get(0).getMessage());
  }

  private void add(CalibrationFile file, Rank rank) {
    sources.putIfAbsent(keyOf(file.path), new Source(file, rank));
  }

  private void addFolder(Path folder) {
    List<Path> candidates = new ArrayList<>();
    try (DirectoryStream<Path> entries =
        Files.newDirectoryStream(
            folder, entry -> isNamed(entry, CANDIDATE) && !Files.isDirectory(entry))) {
      entries.forEach(candidates::add);
    } catch (IOException e) {
      throw new BadFileException(folder, e);
    }
    for (Path path : candidates.stream().sorted().toList()) {
      if (isNamed(path, ESSENTIAL)) {
        add(requireContents(CalibrationFile.read(path)), Rank.IN_A_FOLDER);
      } else if (Files.isRegularFile(path)) {
        add(CalibrationFile.read(path, faults::add), Rank.IN_A_FOLDER);
      }
    }
  }

  /** A camera that the user named must not go unused for want of a role. */
  private void requireNamedFilesUsable(Collection<Path> cameraFiles) {
    List<Path> assigned = cameraFiles.stream().map(CalibrationSources::keyOf).toList();
    sources.forEach(
        (key, source) -> {
          if (source.rank() == Rank.NAMED_FOR_ONE_PART
              && source.file().unnamedCamera != null
              && !assigned.contains(key)) {
            throw unnamed(source.file());
          }
        });
  }

  private String shortName(CalibrationFile file) {
    return String.valueOf(
        first.equals(file.path.getParent()) ? file.path.getFileName() : file.path);
  }

  private static BadFileException unnamed(CalibrationFile file) {
    return new MissingChoiceException(
        file.path,
        MissingChoiceException.Choice.CAMERA,
        "is this the depth or the colour camera? Say which, or put 'depth' or 'color' in its name");
  }

  private static CalibrationFile requireContents(CalibrationFile file) {
    if (file.isEmpty()) {
      throw file.error(
          "it holds no part of a calibration: no camera matrix ('cameraMatrix', 'camera_matrix' or"
              + " 'K'), 'rotation' and 'translation', or 'depthShift'");
    }
    return file;
  }

  private static boolean isNamed(Path path, Pattern pattern) {
    return pattern.matcher(String.valueOf(path.getFileName())).matches();
  }

  private static Path keyOf(Path path) {
    return path.toAbsolutePath().normalize();
  }
}
