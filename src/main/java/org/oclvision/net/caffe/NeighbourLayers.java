package org.oclvision.net.caffe;

import static org.oclvision.net.graph.LayerException.require;

import java.util.HashMap;
import java.util.Map;
import org.oclvision.net.graph.Affine;
import org.oclvision.net.graph.Formula;
import org.oclvision.net.graph.Layer;
import org.oclvision.net.graph.Operation.Pool;
import org.oclvision.net.graph.Taps;
import org.oclvision.net.graph.Value;
import org.oclvision.net.graph.Window;
import org.oclvision.net.schema.Prototxt;

/** Caffe's layers that mix neighbouring elements without weights. */
final class NeighbourLayers {
  private NeighbourLayers() {}

  static Layer softmax(Source source) {
    int axis = source.settings().getSoftmaxParam().getAxis();
    return Layer.of(x -> x.softmax(x.shape().axis(axis), false));
  }

  static Layer lrn(Source source) {
    Prototxt.Lrn given = source.settings().getLrnParam();
    int size = given.getLocalSize();
    require(size > 0 && size % 2 == 1, "its local_size must be odd");
    if (given.getNormRegion() == Prototxt.Lrn.Region.ACROSS_CHANNELS) {
      return Layer.of(
          x -> x.normalizeLocally(size, given.getK(), given.getAlpha(), given.getBeta()));
    }
    // Within a channel, Caffe adds 1 whatever k is.
    Window window = Window.of(size, 1, 1, size / 2, size / 2);
    return Layer.of(
        x -> {
          Value energy =
              x.combine(Formula.POWER, 2)
                  .pool(window, window, Pool.Kind.PADDED_AVERAGE, Window.Overhang.DROPPED)
                  .map(Affine.of(given.getAlpha(), 1));
          return x.combine(Formula.MULTIPLY, energy.combine(Formula.POWER, -given.getBeta()));
        });
  }

  /** DeepLab's bilinear resize. A second bottom gives the size. */
  static Layer interp(Source source) {
    Prototxt.Interp given = source.settings().getInterpParam();
    require(given.getPadBeg() <= 0 && given.getPadEnd() <= 0, "its pads may only crop");
    require(
        given.getZoomFactor() > 0 && given.getShrinkFactor() > 0, "its factors must be positive");
    return Layer.of(
        1,
        2,
        inputs -> {
          Value x = inputs.get(0).requireImage();
          Map<Integer, Taps> taps = new HashMap<>();
          for (int axis = 2; axis < 4; axis++) {
            long cropped = (long) x.shape().size(axis) + given.getPadBeg() + given.getPadEnd();
            x = x.slice(axis, -(long) given.getPadBeg(), cropped);
            long target = (cropped - 1) / given.getShrinkFactor() * given.getZoomFactor() + 1;
            if (inputs.size() == 2) {
              target = inputs.get(1).requireImage().shape().size(axis);
            } else if (given.hasHeight() || given.hasWidth()) {
              target = axis == 2 ? given.getHeight() : given.getWidth();
            }
            int size = (int) cropped;
            taps.put(axis, Taps.linear(size, target, Taps.aligningCorners(size, target)));
          }
          return x.resample(taps, 0);
        });
  }
}
