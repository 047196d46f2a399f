package org.oclvision.opencv;

import static org.bytedeco.opencv.global.opencv_core.CV_MAKETYPE;
import static org.bytedeco.opencv.global.opencv_core.mixChannels;
import static org.bytedeco.opencv.global.opencv_imgcodecs.imencode;
import static org.oclvision.SampleType.FLOAT32;
import static org.oclvision.SampleType.UINT16;
import static org.oclvision.SampleType.UINT8;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.IntPointer;
import org.bytedeco.javacpp.PointerScope;
import org.bytedeco.opencv.opencv_core.Mat;
import org.oclvision.BadFileException;
import org.oclvision.PixelFormat;
import org.oclvision.PixelImage;
import org.oclvision.SampleType;

/** A format that we write, and what it holds. OpenCV would convert everything else in silence. */
record ImageEncoding(
    List<String> extensions, Set<SampleType> samples, Set<Integer> channels, int maxSide) {
  // OpenCV reads nothing longer.
  private static final int ANY_SIDE = 1_000_000;
  private static final Set<SampleType> INTEGERS = Set.of(UINT8, UINT16);
  private static final Set<Integer> ANY_CHANNELS = Set.of(1, 2, 3, 4);
  private static final Set<Integer> OPAQUE = Set.of(1, 3);
  private static final ImageEncoding TIFF =
      new ImageEncoding(
          List.of("tif", "tiff"), Set.of(SampleType.values()), ANY_CHANNELS, ANY_SIDE);
  private static final List<ImageEncoding> ALL =
      List.of(
          new ImageEncoding(List.of("png"), INTEGERS, ANY_CHANNELS, ANY_SIDE),
          TIFF,
          new ImageEncoding(List.of("jpg", "jpeg"), Set.of(UINT8), OPAQUE, 65500),
          new ImageEncoding(List.of("webp"), Set.of(UINT8), ANY_CHANNELS, 16383),
          new ImageEncoding(List.of("bmp"), Set.of(UINT8), OPAQUE, ANY_SIDE),
          new ImageEncoding(List.of("pgm"), INTEGERS, Set.of(1), ANY_SIDE),
          new ImageEncoding(List.of("ppm"), INTEGERS, Set.of(3), ANY_SIDE),
          new ImageEncoding(List.of("pfm"), Set.of(FLOAT32), OPAQUE, ANY_SIDE));

  static List<String> allExtensions() {
    return ALL.stream().flatMap(encoding -> encoding.extensions.stream()).toList();
  }

  /** The encoding that the file's name asks for, if it holds the format. */
  static ImageEncoding of(Path file, PixelFormat format) {
    String name = file.toString().toLowerCase(Locale.ROOT);
    List<ImageEncoding> able = ALL.stream().filter(encoding -> encoding.holds(format)).toList();
    String advice = "; use " + String.join(", ", able.stream().map(ImageEncoding::ending).toList());
    for (ImageEncoding encoding : ALL) {
      if (encoding.extensions.stream().anyMatch(extension -> name.endsWith("." + extension))) {
        if (!able.contains(encoding)) {
          throw new BadFileException(
              file, encoding.ending() + " cannot hold " + encoding.lacking(format) + advice);
        }
        return encoding;
      }
    }
    throw new BadFileException(file, "its extension is no format that can be written" + advice);
  }

  private boolean holds(PixelFormat format) {
    return samples.contains(format.sampleType()) && channels.contains(format.channels());
  }

  private String lacking(PixelFormat format) {
    if (!samples.contains(format.sampleType())) {
      return (format.sampleType() == FLOAT32 ? "float" : format.sampleType().bytes() * 8 + "-bit")
          + " samples";
    }
    return switch (format.channels()) {
      case 1 -> "a grey image";
      case 3 -> "colour";
      default -> "alpha";
    };
  }

  private String ending() {
    return "." + extensions.get(0);
  }

  @SuppressWarnings("try") // A PointerScope works by being open.
  byte[] encode(Path file, PixelImage image) {
    if (Math.max(image.width(), image.height()) > maxSide) {
      throw new BadFileException(file, ending() + " holds at most " + maxSide + " pixels a side");
    }
    try (PointerScope scope = Codecs.scope()) {
      return Mats.reading(image, matrix -> encode(file, matrix));
    }
  }

  private byte[] encode(Path file, Mat image) {
    Mat storable = image;
    if (image.channels() == 2) {
      // No codec takes grey and alpha.
      storable = new Mat(image.size(), CV_MAKETYPE(image.depth(), 4));
      mixChannels(image, 1, storable, 1, new IntPointer(0, 0, 0, 1, 0, 2, 1, 3), 4);
    }
    BytePointer encoded = new BytePointer();
    if (!imencode(ending(), storable, encoded) || encoded.limit() > Integer.MAX_VALUE - 1024) {
      throw new BadFileException(file, "OpenCV could not encode the image as " + ending());
    }
    byte[] bytes = new byte[(int) encoded.limit()];
    encoded.get(bytes);
    encoded.close();
    return equals(TIFF) && storable.channels() == 4 ? TiffTags.withAlphaDeclared(bytes) : bytes;
  }
}
