package org.oclvision.cli.register;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.oclvision.cli.support.Inputs;
import org.oclvision.cli.support.Terminal;

/** Tells depth frames from the other streams, which recorders save into the same folder. */
final class DepthFrames {
  static final Pattern DEPTH_WORD = Pattern.compile("(?i)depth");

  private static final Pattern OTHER_STREAM =
      Pattern.compile("(?i)(?<![a-z])(colou?r|rgb|ir|infrared|labels?)(?![a-z])");

  private DepthFrames() {}

  /** A file that is named as an argument is always a frame. */
  static List<Path> in(List<Path> arguments, Terminal terminal) {
    List<Path> frames = new ArrayList<>();
    for (Path argument : arguments) {
      List<Path> images = Inputs.expand(List.of(argument), Inputs::isImage, "images", terminal);
      boolean namesStreams =
          Files.isDirectory(argument)
              && images.stream().anyMatch(image -> mentions(image, DEPTH_WORD));
      List<Path> kept =
          images.stream().filter(image -> !(namesStreams && isOtherStream(image))).toList();
      if (kept.size() < images.size()) {
        terminal.note(
            "%s: %s of its %s images are depth frames, by their names"
                .formatted(argument, kept.size(), images.size()));
      }
      frames.addAll(kept);
    }
    return frames;
  }

  private static boolean isOtherStream(Path image) {
    return mentions(image, OTHER_STREAM) && !mentions(image, DEPTH_WORD);
  }

  private static boolean mentions(Path image, Pattern word) {
    return word.matcher(Inputs.stem(image)).find();
  }
}
