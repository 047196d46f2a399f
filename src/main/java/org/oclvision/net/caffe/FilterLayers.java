package org.oclvision.net.caffe;

import static org.oclvision.net.graph.LayerException.require;

import java.util.List;
import org.oclvision.net.graph.Constant;
import org.oclvision.net.graph.Filter;
import org.oclvision.net.graph.Layer;
import org.oclvision.net.graph.Operation.Pool;
import org.oclvision.net.graph.Shape;
import org.oclvision.net.graph.Value;
import org.oclvision.net.graph.Window;
import org.oclvision.net.graph.Window.Overhang;
import org.oclvision.net.schema.Prototxt;

/** Caffe's convolutions, inner product and pooling. */
final class FilterLayers {
  /** A setting for the rows and one for the columns. */
  private record Pair(int rows, int columns) {
    /** Caffe takes one number, two, or else a pair of fields such as pad_h and pad_w. */
    static Pair of(String name, List<Integer> both, boolean hasPair, Pair pair, int otherwise) {
      require(both.size() <= 2, "its " + name + " has more than two numbers");
      require(!hasPair || both.isEmpty(), "it gives its " + name + " in two ways");
      if (hasPair) {
        return pair;
      }
      return both.isEmpty()
          ? new Pair(otherwise, otherwise)
          : new Pair(both.get(0), both.get(both.size() - 1));
    }
  }

  private record Windows(Window rows, Window columns) {
    Windows(Pair kernel, Pair stride, Pair dilation, Pair pad) {
      this(
          Window.of(kernel.rows, stride.rows, dilation.rows, pad.rows, pad.rows),
          Window.of(kernel.columns, stride.columns, dilation.columns, pad.columns, pad.columns));
    }
  }

  private static final Pair ONES = new Pair(1, 1);

  private FilterLayers() {}

  static Layer convolution(Source source) {
    Windows windows = windowsOf(source.settings().getConvolutionParam());
    return inputs ->
        inputs.stream()
            .map(x -> x.convolve(windows.rows, windows.columns, filter(source, windows, x, false)))
            .toList();
  }

  static Layer deconvolution(Source source) {
    Windows windows = windowsOf(source.settings().getConvolutionParam());
    return Layer.of(
        x ->
            x.deconvolve(
                windows.rows,
                windows.columns,
                filter(source, windows, x, true),
                windows.rows.spread(x.shape().size(2)),
                windows.columns.spread(x.shape().size(3))));
  }

  private static Windows windowsOf(Prototxt.Convolution given) {
    require(given.getAxis() == 1, "its channel axis must be 1");
    return new Windows(
        Pair.of(
            "kernel",
            given.getKernelSizeList(),
            given.hasKernelH() || given.hasKernelW(),
            new Pair(given.getKernelH(), given.getKernelW()),
            0),
        Pair.of(
            "stride",
            given.getStrideList(),
            given.hasStrideH() || given.hasStrideW(),
            new Pair(given.getStrideH(), given.getStrideW()),
            1),
        Pair.of("dilation", given.getDilationList(), false, ONES, 1),
        Pair.of(
            "pad",
            given.getPadList(),
            given.hasPadH() || given.hasPadW(),
            new Pair(given.getPadH(), given.getPadW()),
            0));
  }

  private static Filter filter(Source source, Windows windows, Value x, boolean transposed) {
    Prototxt.Convolution given = source.settings().getConvolutionParam();
    int inputs = x.requireImage().shape().size(1);
    int outputs = given.getNumOutput();
    int groups = given.getGroup();
    require(
        outputs > 0 && groups > 0 && inputs % groups == 0 && outputs % groups == 0,
        inputs + " input and " + outputs + " output channels do not make " + groups + " groups");
    Shape shape =
        Shape.of(
            transposed ? inputs : outputs,
            (transposed ? outputs : inputs) / groups,
            windows.rows.kernel(),
            windows.columns.kernel());
    List<Constant> blobs = source.blobs(shape, given.getBiasTerm(), Shape.of(outputs));
    return Filter.of(blobs.get(0), groups, transposed, given.getBiasTerm() ? blobs.get(1) : null);
  }

  static Layer innerProduct(Source source) {
    Prototxt.InnerProduct given = source.settings().getInnerProductParam();
    int outputs = given.getNumOutput();
    require(outputs > 0, "its num_output must be positive");
    return Layer.of(
        x -> {
          int axis = x.shape().axis(given.getAxis());
          int inputs = x.shape().count(axis, x.shape().rank());
          Shape shape =
              given.getTranspose() ? Shape.of(inputs, outputs) : Shape.of(outputs, inputs);
          List<Constant> blobs = source.blobs(shape, given.getBiasTerm(), Shape.of(outputs));
          Constant weights = blobs.get(0).reshape(shape.extended(4));
          Constant bias = given.getBiasTerm() ? blobs.get(1) : null;
          return x.innerProduct(axis, Filter.of(weights, 1, given.getTranspose(), bias));
        });
  }

  static Layer pooling(Source source) {
    Prototxt.Pooling given = source.settings().getPoolingParam();
    require(
        given.getPool() != Prototxt.Pooling.Method.STOCHASTIC,
        "stochastic pooling is not supported");
    Pool.Kind kind =
        given.getPool() == Prototxt.Pooling.Method.MAX
            ? Pool.Kind.MAXIMUM
            : Pool.Kind.PADDED_AVERAGE;
    return Layer.of(
        x -> {
          Windows windows = windowsOf(given, x.requireImage().shape());
          return x.pool(windows.rows, windows.columns, kind, overhangOf(given, windows));
        });
  }

  private static Windows windowsOf(Prototxt.Pooling given, Shape input) {
    boolean hasKernelPair = given.hasKernelH() || given.hasKernelW();
    require(
        !given.getGlobalPooling() || !(given.hasKernelSize() || hasKernelPair),
        "global pooling takes no kernel");
    return new Windows(
        given.getGlobalPooling()
            ? new Pair(input.size(2), input.size(3))
            : Pair.of(
                "kernel",
                given.hasKernelSize() ? List.of(given.getKernelSize()) : List.of(),
                hasKernelPair,
                new Pair(given.getKernelH(), given.getKernelW()),
                0),
        Pair.of(
            "stride",
            given.hasStride() ? List.of(given.getStride()) : List.of(),
            given.hasStrideH() || given.hasStrideW(),
            new Pair(given.getStrideH(), given.getStrideW()),
            1),
        ONES,
        Pair.of(
            "pad",
            given.hasPad() ? List.of(given.getPad()) : List.of(),
            given.hasPadH() || given.hasPadW(),
            new Pair(given.getPadH(), given.getPadW()),
            0));
  }

  private static Overhang overhangOf(Prototxt.Pooling given, Windows windows) {
    if (!given.getCeilMode() || given.getRoundMode() == Prototxt.Pooling.Rounding.FLOOR) {
      return Overhang.DROPPED;
    }
    boolean padded = windows.rows.padBefore() > 0 || windows.columns.padBefore() > 0;
    return padded ? Overhang.KEPT_IF_IT_STARTS_INSIDE : Overhang.KEPT;
  }
}
