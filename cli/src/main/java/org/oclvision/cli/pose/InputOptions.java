package org.oclvision.cli.pose;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.oclvision.cli.support.Frames;
import org.oclvision.cli.support.Inputs;
import org.oclvision.cli.support.Terminal;
import org.oclvision.cli.support.UsageException;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Which files to read, and which of their frames. The still images count as one sequence. */
final class InputOptions {
  @Parameters(paramLabel = "INPUT", description = "Images, videos or folders.")
  List<Path> inputs = new ArrayList<>();

  @Option(
      names = {"--image-dir", "--image_dir"},
      converter = FlagValues.OptionalPath.class,
      paramLabel = "DIR",
      description = "A folder of which only the images are read.")
  @Nullable Path imageFolder;

  @Option(
      names = "--video",
      converter = FlagValues.OptionalPath.class,
      paramLabel = "FILE",
      description = "The same as an INPUT.")
  @Nullable Path video;

  @Option(
      names = {"--frame-first", "--frame_first"},
      paramLabel = "N",
      description = "The first frame or image to take, counted from 0.")
  long first;

  @Option(
      names = {"--frame-step", "--frame_step"},
      paramLabel = "N",
      description = "Takes every Nth from there.")
  long step = 1;

  @Option(
      names = {"--frame-last", "--frame_last"},
      paramLabel = "N",
      description = "The last to take. Default: -1, for the end.")
  long last = -1;

  /** Every file that the arguments stand for, taken or not. */
  List<Path> list(Terminal terminal) {
    if (inputs.isEmpty() && imageFolder == null && video == null) {
      throw new UsageException("name an INPUT, or give --image_dir or --video");
    }
    List<Path> named = Stream.concat(inputs.stream(), Stream.ofNullable(video)).toList();
    List<Path> files = new ArrayList<>();
    if (imageFolder != null) {
      files.addAll(Inputs.expand(List.of(imageFolder), Inputs::isImage, "images", terminal));
    }
    files.addAll(
        Inputs.expand(
            named, it -> Inputs.isImage(it) || Inputs.isVideo(it), "images or videos", terminal));
    return files;
  }

  Frames.Range range() {
    if (first < 0 || step < 1 || (last != -1 && last < first)) {
      throw new UsageException(
          "there are no frames from %s to %s in steps of %s".formatted(first, last, step));
    }
    return new Frames.Range(first, step, last == -1 ? Long.MAX_VALUE : last);
  }
}
