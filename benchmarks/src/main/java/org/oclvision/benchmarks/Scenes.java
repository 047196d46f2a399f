package org.oclvision.benchmarks;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.bytedeco.opencv.opencv_core.Mat;
import org.oclvision.HostImage;
import org.oclvision.PixelFormat;
import org.oclvision.PixelImage;
import org.oclvision.cli.bench.AbsentException;
import org.oclvision.cli.scenes.StreetScene;
import org.oclvision.cli.support.OutputFiles;
import org.oclvision.cli.support.Size;
import org.oclvision.opencv.ImageFiles;
import org.oclvision.opencv.Mats;

/** The inputs that features share, each made once. */
final class Scenes {
  static final Size TINY = new Size(160, 120);
  static final Size VGA = new Size(640, 480);
  static final Size ODD = new Size(1001, 757);
  static final Size HD = new Size(1920, 1080);
  static final Size UHD = new Size(3840, 2160);
  static final Size EIGHT_K = new Size(7680, 4320);
  static final List<Size> SIZES = List.of(TINY, VGA, ODD, HD, UHD, EIGHT_K);

  private static final Map<Size, HostImage> STREETS = new HashMap<>();
  private static final Map<String, Path> FILES = new HashMap<>();

  private Scenes() {}

  static HostImage street(Size size) {
    return STREETS.computeIfAbsent(size, it -> StreetScene.draw(it.width(), it.height()));
  }

  static HostImage street(Size size, PixelFormat format) {
    if (format.equals(PixelFormat.BGR8)) {
      return street(size);
    }
    try (Mat colour = Mats.copyOf(street(size));
        Mat converted = StreetScene.converted(colour, format.channels(), format.sampleType())) {
      return Mats.view(converted).copy();
    }
  }

  static Path streetFile(Size size, String ending) {
    return file(size + ending, file -> ImageFiles.write(file, street(size)));
  }

  /** A file that is written once, and deleted when the JVM ends. */
  static Path file(String name, Consumer<Path> writer) {
    if (!FILES.containsKey(name)) {
      Path file = temporary(name);
      writer.accept(file);
      FILES.put(name, file);
    }
    return requireNonNull(FILES.get(name));
  }

  static Path temporary(String ending) {
    return OutputFiles.temporary("-" + ending);
  }

  /** One of the real models and calibrations, which are not in the repository. */
  static Path testData(String relative) {
    Path path =
        Path.of(
            requireNonNullElse(System.getenv("OCLVISION_TEST_DATA"), "../shared/data"), relative);
    if (!Files.exists(path)) {
      throw new AbsentException(path + " is missing; OCLVISION_TEST_DATA names its folder");
    }
    return path;
  }

  static HostImage blank(Size size, PixelFormat format) {
    return HostImage.allocate(size.width(), size.height(), format);
  }

  static HostImage copyOf(PixelImage image) {
    HostImage copy = HostImage.allocate(image.width(), image.height(), image.format());
    image.copyTo(copy);
    return copy;
  }
}
