package org.oclvision.net.caffe;

import java.util.List;
import org.oclvision.net.graph.Constant;
import org.oclvision.net.graph.Shape;
import org.oclvision.net.schema.Prototxt;

/** What the two files say about one layer. */
record Source(Prototxt.Layer settings, Weights weights) {
  List<Constant> blobs(Shape... shapes) {
    return weights.of(settings.getName(), settings.getType(), List.of(shapes));
  }

  /** The weights, and then the bias if there is one. */
  List<Constant> blobs(Shape weightShape, boolean hasBias, Shape biasShape) {
    return hasBias ? blobs(weightShape, biasShape) : blobs(weightShape);
  }
}
