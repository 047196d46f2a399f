package org.oclvision.cli.support;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.oclvision.net.NetworkModel;
import org.oclvision.net.seeded.SeededWeights;
import org.oclvision.pose.PoseModels;

/** A network on disk. Only a Caffe model has a prototxt. */
public record NetFiles(Path model, @Nullable Path prototxt) {
  /** Refuses a Caffe model without its prototxt. */
  public NetFiles {
    if (prototxt == null && List.of("caffemodel", "prototxt").contains(Inputs.extension(model))) {
      throw new UsageException(
          "a Caffe model is a .caffemodel and a .prototxt; give --model and --prototxt");
    }
  }

  /** Temporary files of a Caffe model with these layers and random weights. */
  public static NetFiles seeded(String layers) {
    Path prototxt = OutputFiles.temporary(".prototxt");
    Path weights = OutputFiles.temporary(".caffemodel");
    OutputFiles.writeText(prototxt, layers);
    SeededWeights.write(prototxt, weights, 1);
    return new NetFiles(weights, prototxt);
  }

  /** Throws {@code BadFileException} for a file that is missing or damaged. */
  public NetworkModel read() {
    return prototxt == null
        ? NetworkModel.readOnnx(model)
        : NetworkModel.readCaffe(prototxt, model);
  }

  /** Says where to get a pose model, if the files are missing. */
  public NetworkModel readForPose() {
    return prototxt == null ? PoseModels.readOnnx(model) : PoseModels.readCaffe(prototxt, model);
  }

  public List<Path> all() {
    return prototxt == null ? List.of(model) : List.of(model, prototxt);
  }
}
