package org.oclvision.pose;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.oclvision.net.Network;
import org.oclvision.net.NetworkModel;
import org.oclvision.net.graph.Shape;

/**
 * Which of a network's outputs are its maps.
 *
 * @param names one with all the channels, or the heatmaps and then the fields
 * @param fourStages whether its blobs are named like those of OpenPose's shorter MPI network
 */
record MapOutputs(BodyLayout layout, List<String> names, boolean fourStages) {
  /** OpenPose's files declare an input of 1x1 or 16x16, which stands for any size. */
  private static final int LEAST_REAL_SIDE = 64;

  private static final int USUAL_SIDE = 368;

  /** A network may give the maps of every stage. The last are the best. */
  static MapOutputs of(Network network) {
    NetworkModel model = network.model();
    List<String> inputs = model.inputNames();
    List<Integer> declared = model.declaredShape(inputs.get(0));
    if (inputs.size() != 1
        || declared.size() != 4
        || (declared.get(1) > 0 && declared.get(1) != 3)) {
      throw new IllegalArgumentException(
          "a pose network takes one planar colour image, but this one takes %s, the first of %s"
              .formatted(inputs, declared));
    }
    List<Integer> trial = List.of(1, 3, realSide(declared.get(2)), realSide(declared.get(3)));
    Map<String, List<Integer>> shapes = network.outputShapes(Map.of(inputs.get(0), trial));
    List<String> blobs = model.blobNames();
    boolean fourStages = blobs.contains("concat_stage4") && !blobs.contains("concat_stage5");
    for (BodyLayout layout : BodyLayout.values()) {
      Optional<String> all = lastWith(layout.channels(), shapes);
      Optional<String> heatmaps = lastWith(layout.heatmapChannels(), shapes);
      Optional<String> fields = lastWith(layout.fieldChannels(), shapes);
      if (all.isPresent()) {
        return new MapOutputs(layout, List.of(all.get()), fourStages);
      }
      if (heatmaps.isPresent() && fields.isPresent()) {
        return new MapOutputs(layout, List.of(heatmaps.get(), fields.get()), fourStages);
      }
    }
    throw new IllegalArgumentException(
        "the network is not a body pose model: its outputs are %s, and of heatmaps and fields %s"
            .formatted(shapes, BodyLayout.describeAll()));
  }

  /** Checks the shapes that these outputs have for one input. */
  void requireMaps(List<Shape> shapes, Framing.Input input) {
    int channels = 0;
    boolean fit = true;
    for (Shape shape : shapes) {
      fit &=
          shape.rank() == 4
              && shape.equals(Shape.of(1, shape.size(1), input.rows(), input.columns()));
      channels += fit ? shape.size(1) : 0;
    }
    if (!fit || channels != layout.channels()) {
      throw new IllegalArgumentException(
          "a pose network's maps are an eighth of its input's size, but this one gives %s for %s"
              .formatted(shapes, input));
    }
  }

  private static int realSide(int declared) {
    return declared >= LEAST_REAL_SIDE ? declared : USUAL_SIDE;
  }

  private static Optional<String> lastWith(int channels, Map<String, List<Integer>> shapes) {
    return shapes.entrySet().stream()
        .filter(output -> output.getValue().size() == 4 && output.getValue().get(1) == channels)
        .map(Map.Entry::getKey)
        .reduce((earlier, later) -> later);
  }
}
