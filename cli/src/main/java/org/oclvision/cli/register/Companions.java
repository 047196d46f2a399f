package org.oclvision.cli.register;

import static java.util.stream.Collectors.groupingBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.oclvision.BadFileException;
import org.oclvision.cli.support.Inputs;
import org.oclvision.cli.support.Terminal;
import org.oclvision.cli.support.UsageException;

/** The colour or label image that goes with each depth frame. */
final class Companions {
  private final Path path;
  private final boolean isFolder;
  private final List<Path> files;
  private final Map<String, List<Path>> byFrame;

  /**
   * Takes one image for one frame, or a folder in which the frames' names find theirs.
   *
   * @param word a pattern for what stands in a companion's name in place of "depth"
   */
  Companions(Path path, String word, List<Path> frames, Terminal terminal) {
    this.path = path;
    isFolder = Files.isDirectory(path);
    if (!isFolder && frames.size() > 1) {
      throw new UsageException(
          "%s is one image; name a folder for %s frames".formatted(path, frames.size()));
    }
    files = Inputs.expand(List.of(path), Inputs::isImage, "images", terminal);
    Set<Path> depthFiles = Set.copyOf(frames.stream().map(Companions::absolute).toList());
    Pattern ownWord = Pattern.compile("(?i)" + word);
    byFrame =
        files.stream()
            .filter(file -> !depthFiles.contains(absolute(file)))
            .collect(groupingBy(file -> frameName(file, ownWord)));
  }

  List<Path> files() {
    return files;
  }

  Path of(Path frame) {
    if (!isFolder) {
      return path;
    }
    List<Path> matches = byFrame.getOrDefault(frameName(frame, DepthFrames.DEPTH_WORD), List.of());
    if (matches.size() != 1) {
      throw new BadFileException(
          frame,
          matches.isEmpty()
              ? "no image in " + path + " has a matching name"
              : "several images have a matching name: " + matches);
    }
    return matches.get(0);
  }

  private static String frameName(Path file, Pattern word) {
    return word.matcher(Inputs.stem(file)).replaceAll("").replaceAll("^[-_. ]+|[-_. ]+$", "");
  }

  private static Path absolute(Path file) {
    return file.toAbsolutePath().normalize();
  }
}
