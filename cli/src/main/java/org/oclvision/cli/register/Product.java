package org.oclvision.cli.register;

import java.nio.file.Path;
import org.oclvision.PixelFormat;
import org.oclvision.cli.support.Inputs;
import org.oclvision.cli.support.UsageException;
import org.oclvision.opencv.ImageFiles;

/** A kind of file that is written for each frame. */
enum Product {
  DEPTH,
  PREVIEW,
  CLOUD,
  COLOR_TO_DEPTH,
  LABELS;

  /** What follows the frame's name, in a folder. */
  String ending(PixelFormat depth) {
    return switch (this) {
      case DEPTH -> depth.equals(PixelFormat.GRAY_FLOAT) ? ".tif" : ".png";
      case PREVIEW -> "-preview.png";
      case CLOUD -> ".ply";
      case COLOR_TO_DEPTH -> "-color.png";
      case LABELS -> "-labels.png";
    };
  }

  /** Refuses a format that cannot hold it. That of the depth depends on the frame. */
  void requireFits(Path file) {
    switch (this) {
      case PREVIEW -> ImageFiles.requireWritable(file, PixelFormat.BGR8);
      case COLOR_TO_DEPTH -> ImageFiles.requireWritable(file, PixelFormat.BGRA8);
      // No lossy format has 16 bits.
      case LABELS -> ImageFiles.requireWritable(file, PixelFormat.GRAY16);
      case CLOUD -> {
        if (!Inputs.extension(file).equals("ply")) {
          throw new UsageException("a cloud is saved as .ply, not as " + file);
        }
      }
      case DEPTH -> {}
    }
  }
}
