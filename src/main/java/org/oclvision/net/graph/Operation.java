package org.oclvision.net.graph;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How a value comes from its inputs. Every layer is a few of these. Images are NCHW. */
public interface Operation {
  /** The network's input at this position. */
  record Input(int index) implements Operation {}

  /**
   * The inputs are the image, and then each residual that there is.
   *
   * @param transposed whether this is a deconvolution
   * @param residual whether a value is added before the activation
   * @param lateResidual whether one is added after it
   */
  record Convolve(
      Window rows,
      Window columns,
      Filter filter,
      boolean transposed,
      boolean residual,
      Activation activation,
      boolean lateResidual,
      boolean pooled)
      implements Operation {

    /** Whether it is neither depthwise nor a deconvolution, which have kernels of their own. */
    public boolean isOrdinary() {
      return !transposed && !filter.isDepthwise();
    }

    /** The same windows, with other steps after them. */
    public Convolve with(Filter folded, boolean early, Activation applied, boolean late) {
      return new Convolve(rows, columns, folded, transposed, early, applied, late, pooled);
    }

    /** The same, keeping only the largest of each 2x2 results. */
    public Convolve thenPooled() {
      return new Convolve(
          rows, columns, filter, transposed, residual, activation, lateResidual, true);
    }
  }

  /** Only what is inside the input counts, but for the divisor of {@code PADDED_AVERAGE}. */
  record Pool(Window rows, Window columns, Pool.Kind kind) implements Operation {
    /** Kernels know each as POOL_ and its name. */
    public enum Kind {
      MAXIMUM,
      AVERAGE,
      /** The divisor counts the padding, though not what overhangs that. */
      PADDED_AVERAGE
    }
  }

  /** The affine map along axis 1, if there is one, and then the activation. */
  record Pointwise(@Nullable Affine affine, Activation activation) implements Operation {}

  /** Two inputs, broadcast. A formula of one element has the same input twice. */
  record Combine(Formula formula, Activation activation) implements Operation {}

  /** The axis keeps a size of 1. */
  record Reduce(int axis, Reduce.Kind kind) implements Operation {
    /** Kernels know each as REDUCE_ and its name. */
    public enum Kind {
      SUM,
      MEAN,
      MAXIMUM,
      /** Their sum. */
      SQUARES
    }
  }

  /** Along one axis. */
  record Softmax(int axis, boolean logarithmic) implements Operation {}

  /** Of the last two axes of two inputs; the other axes are broadcast. */
  record MultiplyMatrices() implements Operation {}

  /** Axes without taps stay as they are. */
  record Resample(Map<Integer, Taps> byAxis, float fill) implements Operation {}

  /** Joins its inputs. */
  record Concat(int axis) implements Operation {}

  /** Keeps the row-major order. */
  record Reshape() implements Operation {}

  /** Selects, repeats or reorders elements, which takes no copy. */
  interface Rearrangement extends Operation {
    Strides applyTo(Strides source);
  }

  /** See {@link Strides#permute}. */
  record Permute(List<Integer> order) implements Rearrangement {
    @Override
    public Strides applyTo(Strides source) {
      return source.permute(order);
    }
  }

  /** See {@link Strides#slice}. */
  record Slice(int axis, int first, int count, int step) implements Rearrangement {
    @Override
    public Strides applyTo(Strides source) {
      return source.slice(axis, first, count, step);
    }
  }

  /** See {@link Strides#broadcast}. */
  record Broadcast(Shape target) implements Rearrangement {
    @Override
    public Strides applyTo(Strides source) {
      return source.broadcast(target);
    }
  }
}
