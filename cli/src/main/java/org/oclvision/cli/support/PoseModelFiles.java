package org.oclvision.cli.support;

import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.oclvision.net.NetworkModel;
import org.oclvision.pose.PoseModels;

/** A pose model on disk. Only a Caffe model has a prototxt. */
public record PoseModelFiles(Path model, @Nullable Path prototxt) {
  /** Refuses a Caffe model without its prototxt. */
  public PoseModelFiles {
    if (prototxt == null) {
      throw new UsageException(model + " holds only weights; name its .prototxt too");
    }
  }

  public NetworkModel read() {
    return PoseModels.readCaffe(Objects.requireNonNull(prototxt), model);
  }

  public List<Path> all() {
    return prototxt == null ? List.of(model) : List.of(model, prototxt);
  }
}
