package org.oclvision.cli.support;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.oclvision.net.NetworkModel;
import org.oclvision.pose.PoseModels;

/** A pose model on disk. Only a Caffe model has a prototxt. */
public record PoseModelFiles(Path model, @Nullable Path prototxt) {
  /** Refuses a Caffe model without its prototxt. */
  public PoseModelFiles {
    if (prototxt == null && List.of("caffemodel", "prototxt").contains(Inputs.extension(model))) {
      throw new UsageException("a Caffe model is a .caffemodel and a .prototxt; name both");
    }
  }

  public NetworkModel read() {
    return prototxt == null ? PoseModels.readOnnx(model) : PoseModels.readCaffe(prototxt, model);
  }

  public List<Path> all() {
    return prototxt == null ? List.of(model) : List.of(model, prototxt);
  }
}
