package org.oclvision.pose;

import java.nio.file.Files;
import java.nio.file.Path;
import org.oclvision.BadFileException;
import org.oclvision.net.NetworkModel;

/** Reads pose models as {@link NetworkModel} does, and says where to get one that is missing. */
public final class PoseModels {
  private static final String ADVICE =
      "oclvision ships no weights. Lightweight OpenPose (Apache-2.0, exported to ONNX) is at"
          + " github.com/Daniil-Osokin/lightweight-human-pose-estimation.pytorch; OpenPose's BODY_25,"
          + " COCO and MPI (non-commercial research only) are at"
          + " github.com/CMU-Perceptual-Computing-Lab/openpose. See docs/pose.md.";

  private PoseModels() {}

  /** Throws {@link BadFileException} for a file that is missing or damaged. */
  public static NetworkModel readCaffe(Path prototxt, Path caffemodel) {
    requirePresent(caffemodel);
    requirePresent(prototxt);
    return NetworkModel.readCaffe(prototxt, caffemodel);
  }

  /** Throws {@link BadFileException} for a file that is missing or damaged. */
  public static NetworkModel readOnnx(Path file) {
    requirePresent(file);
    return NetworkModel.readOnnx(file);
  }

  private static void requirePresent(Path file) {
    if (Files.notExists(file)) {
      throw new BadFileException(file, "no such file. " + ADVICE);
    }
  }
}
