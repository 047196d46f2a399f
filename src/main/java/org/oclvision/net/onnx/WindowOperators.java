package org.oclvision.net.onnx;

import static org.oclvision.net.graph.LayerException.require;

import java.util.Optional;
import java.util.function.UnaryOperator;
import org.oclvision.net.graph.Constant;
import org.oclvision.net.graph.Filter;
import org.oclvision.net.graph.Layer;
import org.oclvision.net.graph.LayerException;
import org.oclvision.net.graph.Operation.Pool;
import org.oclvision.net.graph.Shape;
import org.oclvision.net.graph.Value;
import org.oclvision.net.graph.Window;
import org.oclvision.net.graph.Window.Overhang;

/** ONNX's convolutions and poolings, in one dimension or two. */
final class WindowOperators {
  private static final int ROWS = 2;
  private static final int COLUMNS = 3;

  /** The attributes that they share. A signal counts as an image of one row. */
  private record Sliding(
      String autoPad,
      Optional<Constant> kernel,
      Optional<Constant> strides,
      Optional<Constant> dilations,
      Optional<Constant> pads) {

    Sliding(Node node) {
      this(
          node.choice("auto_pad", "NOTSET", "VALID", "SAME_UPPER", "SAME_LOWER"),
          node.integers("kernel_shape"),
          node.integers("strides"),
          node.integers("dilations"),
          node.integers("pads"));
    }

    boolean keepsSize() {
      return autoPad.startsWith("SAME");
    }

    /** With the pads that are spelled out. */
    Window plain(Shape input, int axis, long taps) {
      int dimensions = input.rank() - 2;
      int index = axis - (4 - dimensions);
      if (index < 0) {
        return Window.POINT;
      }
      Optional<Constant> both =
          pads.filter(it -> autoPad.equals("NOTSET"))
              .map(it -> Axes.sized(it, 2 * dimensions, "pads"));
      return Window.of(
          taps,
          along(strides, "strides", input, axis, 1),
          along(dilations, "dilations", input, axis, 1),
          both.map(it -> it.getLong(index)).orElse(0L),
          both.map(it -> it.getLong(dimensions + index)).orElse(0L));
    }

    Window window(Shape input, int axis, long taps) {
      Window plain = plain(input, axis, taps);
      int size = asImage(input).size(axis);
      long reach = (long) (size - 1) / plain.stride() * plain.stride() + plain.span();
      return keepsSize() ? padded(plain, reach - size) : plain;
    }

    /** Splits the padding between the two ends. */
    Window padded(Window plain, long needed) {
      long total = Math.max(0, needed);
      long before = autoPad.equals("SAME_UPPER") ? total / 2 : total - total / 2;
      return Window.of(plain.kernel(), plain.stride(), plain.dilation(), before, total - before);
    }
  }

  private WindowOperators() {}

  /** A setting's number for an axis of the image. */
  private static long along(
      Optional<Constant> setting, String name, Shape input, int axis, long otherwise) {
    int dimensions = input.rank() - 2;
    int index = axis - (4 - dimensions);
    return setting
        .filter(it -> index >= 0)
        .map(it -> Axes.sized(it, dimensions, name).getLong(index))
        .orElse(otherwise);
  }

  private static Shape asImage(Shape shape) {
    require(
        shape.rank() == 3 || shape.rank() == 4,
        "only one and two dimensions are supported, not " + shape);
    return shape.rank() == 3 ? shape.replace(ROWS, ROWS, 1) : shape;
  }

  private static Value onImage(Value x, UnaryOperator<Value> operation) {
    Value result = operation.apply(x.reshape(asImage(x.shape())));
    return x.shape().rank() == 3 ? result.reshape(result.shape().replace(ROWS, COLUMNS)) : result;
  }

  static Layer conv(Node node) {
    Sliding sliding = new Sliding(node);
    long groups = node.integer("group", 1);
    return node.layer(
        3,
        inputs -> {
          Shape shape = inputs.get(0).shape();
          Filter filter = filter(inputs, sliding, groups, false);
          Window rows = sliding.window(shape, ROWS, filter.stored().shape().size(ROWS));
          Window columns = sliding.window(shape, COLUMNS, filter.stored().shape().size(COLUMNS));
          return onImage(inputs.get(0), image -> image.convolve(rows, columns, filter));
        });
  }

  static Layer convTranspose(Node node) {
    Sliding sliding = new Sliding(node);
    long groups = node.integer("group", 1);
    Optional<Constant> extra = node.integers("output_padding");
    Optional<Constant> target = node.integers("output_shape");
    return node.layer(
        3,
        inputs -> {
          Shape shape = inputs.get(0).shape();
          Filter filter = filter(inputs, sliding, groups, true);
          Window[] windows = new Window[4];
          long[] sizes = asImage(shape).toLongs();
          for (int axis = ROWS; axis <= COLUMNS; axis++) {
            Window plain = sliding.plain(shape, axis, filter.stored().shape().size(axis));
            long natural =
                plain.spread((int) sizes[axis]) + along(extra, "output_padding", shape, axis, 0);
            long automatic = sliding.keepsSize() ? sizes[axis] * plain.stride() : natural;
            sizes[axis] = along(target, "output_shape", shape, axis, automatic);
            long unpadded = natural + plain.padBefore() + plain.padAfter();
            windows[axis] =
                sizes[axis] == natural ? plain : sliding.padded(plain, unpadded - sizes[axis]);
          }
          return onImage(
              inputs.get(0),
              image ->
                  image.deconvolve(
                      windows[ROWS], windows[COLUMNS], filter, sizes[ROWS], sizes[COLUMNS]));
        });
  }

  private static Filter filter(Inputs inputs, Sliding sliding, long groups, boolean inputsFirst) {
    Shape input = inputs.get(0).shape();
    Constant weights = inputs.required(1, "weights");
    Shape shape = asImage(weights.shape());
    if (weights.shape().rank() != input.rank()
        || along(sliding.kernel, "kernel_shape", input, ROWS, shape.size(ROWS)) != shape.size(ROWS)
        || along(sliding.kernel, "kernel_shape", input, COLUMNS, shape.size(COLUMNS))
            != shape.size(COLUMNS)) {
      throw LayerException.weights(
          "its weights of "
              + weights.shape()
              + " do not fit its kernel_shape and an input of "
              + input);
    }
    return Filter.of(
        weights.reshape(shape), groups, inputsFirst, inputs.constant(2, "bias").orElse(null));
  }

  static Layer maxPool(Node node) {
    node.ignore("storage_order");
    return pool(node, Pool.Kind.MAXIMUM);
  }

  static Layer averagePool(Node node) {
    boolean countsPadding = node.flag("count_include_pad", false);
    return pool(node, countsPadding ? Pool.Kind.PADDED_AVERAGE : Pool.Kind.AVERAGE);
  }

  private static Layer pool(Node node, Pool.Kind kind) {
    Sliding sliding = new Sliding(node);
    require(sliding.kernel.isPresent(), "it needs a kernel_shape");
    boolean roundsUp = node.flag("ceil_mode", false) && sliding.autoPad.equals("NOTSET");
    Overhang overhang = roundsUp ? Overhang.KEPT_IF_IT_STARTS_INSIDE : Overhang.DROPPED;
    return Layer.of(
        x -> {
          Shape shape = x.shape();
          return onImage(
              x,
              image ->
                  image.pool(
                      sliding.window(
                          shape, ROWS, along(sliding.kernel, "kernel_shape", shape, ROWS, 1)),
                      sliding.window(
                          shape, COLUMNS, along(sliding.kernel, "kernel_shape", shape, COLUMNS, 1)),
                      kind,
                      overhang));
        });
  }

  static Layer globalPool(Pool.Kind kind) {
    return Layer.of(x -> onImage(x, image -> poolGlobally(image, kind)));
  }

  static Value poolGlobally(Value image, Pool.Kind kind) {
    Window rows = Window.of(image.shape().size(ROWS), 1, 1, 0, 0);
    Window columns = Window.of(image.shape().size(COLUMNS), 1, 1, 0, 0);
    return image.pool(rows, columns, kind, Overhang.DROPPED);
  }
}
