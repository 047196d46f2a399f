package org.oclvision.net.plan;

import static org.oclvision.internal.Integers.ceilDiv;

import java.util.ArrayList;
import java.util.List;
import org.oclvision.net.graph.Constant;
import org.oclvision.net.graph.Filter;
import org.oclvision.net.graph.Operation.Convolve;
import org.oclvision.net.graph.Operation.Slice;
import org.oclvision.net.graph.Shape;
import org.oclvision.net.graph.Value;
import org.oclvision.net.graph.Window;

/**
 * Many networks begin by convolving three channels at a stride of 2. A GPU takes up to 16 channels
 * at once, so it is faster to treat each 2x2 pixels as one, with four times the channels.
 */
final class Stems {
  private static final int MOST_CHANNELS = 4;

  private Stems() {}

  /** An equal value, which is this one unless it is such a convolution. */
  static Value folded(Value value) {
    if (!(value.operation() instanceof Convolve convolve) || !folds(convolve, value.input())) {
      return value;
    }
    Value image = value.input();
    int height = image.shape().size(2) / 2;
    int width = image.shape().size(3) / 2;
    List<Value> phases = new ArrayList<>();
    for (int phase = 0; phase < 4; phase++) {
      Value rows = image.rearrange(new Slice(2, phase / 2, height, 2));
      phases.add(rows.rearrange(new Slice(3, phase % 2, width, 2)));
    }
    return Value.concat(1, phases)
        .convolve(
            halved(convolve.rows(), height, value.shape().size(2)),
            halved(convolve.columns(), width, value.shape().size(3)),
            spread(convolve))
        .madeBy(value.layer());
  }

  private static boolean folds(Convolve convolve, Value image) {
    return convolve.isOrdinary()
        && convolve.filter().groups() == 1
        && !convolve.filter().inputsFirst()
        && convolve.filter().inputs() <= MOST_CHANNELS
        && folds(convolve.rows(), image.shape().size(2))
        && folds(convolve.columns(), image.shape().size(3));
  }

  private static boolean folds(Window window, int size) {
    return window.stride() == 2 && window.dilation() == 1 && window.kernel() > 1 && size % 2 == 0;
  }

  private static Window halved(Window window, int inputs, int outputs) {
    int taps = pairsUnder(window);
    int padBefore = ceilDiv(window.padBefore(), 2);
    return new Window(taps, 1, 1, padBefore, outputs - 1 + taps - padBefore - inputs);
  }

  private static int pairsUnder(Window window) {
    return ceilDiv(window.kernel() + window.padBefore() % 2, 2);
  }

  /** Pixels of a pair that no tap reaches have a weight of zero. */
  private static Filter spread(Convolve convolve) {
    Filter filter = convolve.filter();
    Window rows = convolve.rows();
    Window columns = convolve.columns();
    int inputs = filter.inputs();
    int height = pairsUnder(rows);
    int width = pairsUnder(columns);
    Shape shape = Shape.of(filter.outputs(), 4L * inputs, height, width);
    float[] weights = new float[shape.count()];
    for (int from = 0; from < filter.stored().count(); from++) {
      int x = from % columns.kernel() + columns.padBefore() % 2;
      int y = from / columns.kernel() % rows.kernel() + rows.padBefore() % 2;
      int plane = from / filter.taps();
      int channel = (plane / inputs * 4 + y % 2 * 2 + x % 2) * inputs + plane % inputs;
      weights[(channel * height + y / 2) * width + x / 2] = filter.stored().get(from);
    }
    return new Filter(Constant.of(shape, weights), 1, false, filter.scale(), filter.bias());
  }
}
