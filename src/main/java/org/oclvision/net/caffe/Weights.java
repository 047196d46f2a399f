package org.oclvision.net.caffe;

import java.util.List;
import org.oclvision.net.graph.Constant;
import org.oclvision.net.graph.Shape;

/** Where layers get their trained numbers. */
public interface Weights {
  /** All the blobs of a layer, in exactly these shapes. */
  List<Constant> of(String layer, String kind, List<Shape> shapes);
}
