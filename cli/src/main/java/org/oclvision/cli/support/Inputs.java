package org.oclvision.cli.support;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.oclvision.BadFileException;

/** Turns a command's arguments into files. */
public final class Inputs {
  private static final Set<String> IMAGE_EXTENSIONS =
      Set.of(
          "jpg jpeg jpe jfif png tif tiff bmp webp gif jp2 pbm pgm ppm pnm pam pfm hdr heic heif avif"
              .split(" "));
  private static final Set<String> VIDEO_EXTENSIONS =
      Set.of(
          "mp4 m4v mov avi mkv webm mpg mpeg ts mts m2ts wmv flv ogv 3gp y4m h264 h265 hevc mjpeg mxf vob"
              .split(" "));

  private Inputs() {}

  /** By its name. Formats that we cannot decode count too, so that they are reported. */
  public static boolean isImage(Path file) {
    return IMAGE_EXTENSIONS.contains(extension(file));
  }

  public static boolean isVideo(Path file) {
    return VIDEO_EXTENSIONS.contains(extension(file));
  }

  /**
   * Keeps files as they are, and replaces each folder by its wanted files in the order of their
   * names, without hidden files or subfolders. A folder that gives nothing is reported as a
   * failure.
   *
   * @param kinds what {@code wanted} accepts, as in "images or videos"
   */
  public static List<Path> expand(
      List<Path> arguments, Predicate<Path> wanted, String kinds, Terminal terminal) {
    List<Path> files = new ArrayList<>();
    for (Path argument : arguments) {
      if (Files.isDirectory(argument)) {
        terminal.attempt(argument, () -> files.addAll(list(argument, wanted, kinds)));
      } else {
        files.add(argument);
      }
    }
    return files;
  }

  /** {@link #expand}, for the commands that take both. */
  public static List<Path> imagesAndVideos(List<Path> arguments, Terminal terminal) {
    return expand(arguments, it -> isImage(it) || isVideo(it), "images or videos", terminal);
  }

  private static List<Path> list(Path folder, Predicate<Path> wanted, String kinds) {
    try (Stream<Path> entries = Files.list(folder)) {
      List<Path> files =
          entries
              .filter(entry -> !name(entry).startsWith(".") && !Files.isDirectory(entry))
              .filter(wanted)
              .sorted()
              .toList();
      if (files.isEmpty()) {
        throw new BadFileException(folder, "it holds no " + kinds + " (subfolders are not read)");
      }
      return files;
    } catch (IOException e) {
      throw new BadFileException(folder, e);
    } catch (UncheckedIOException e) {
      throw new BadFileException(folder, e.getMessage() == null ? "unreadable" : e.getMessage(), e);
    }
  }

  /** The file's name without its extension. */
  public static String stem(Path file) {
    int dot = name(file).lastIndexOf('.');
    return dot > 0 ? name(file).substring(0, dot) : name(file);
  }

  /** In lower case and without the dot; empty if there is none. */
  public static String extension(Path file) {
    int dot = name(file).lastIndexOf('.');
    return dot > 0 ? name(file).substring(dot + 1).toLowerCase(Locale.ROOT) : "";
  }

  private static String name(Path file) {
    return String.valueOf(file.getFileName());
  }
}
