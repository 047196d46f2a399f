package org.oclvision.cli.pose;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.oclvision.cli.support.Inputs;
import org.oclvision.cli.support.Terminal;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Which files to read. */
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

  boolean namesFiles() {
    return !inputs.isEmpty() || imageFolder != null || video != null;
  }

  /** Every file that the arguments stand for, taken or not. */
  List<Path> list(Terminal terminal) {
    List<Path> named = Stream.concat(inputs.stream(), Stream.ofNullable(video)).toList();
    List<Path> files = new ArrayList<>();
    if (imageFolder != null) {
      files.addAll(Inputs.expand(List.of(imageFolder), Inputs::isImage, "images", terminal));
    }
    files.addAll(Inputs.imagesAndVideos(named, terminal));
    return files;
  }
}
