package org.oclvision.net.graph;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;
import org.oclvision.net.graph.Operation.Combine;
import org.oclvision.net.graph.Operation.Convolve;
import org.oclvision.net.graph.Operation.Pointwise;
import org.oclvision.net.graph.Operation.Rearrangement;
import org.oclvision.net.graph.Operation.Reshape;
import org.oclvision.net.graph.Window.Overhang;

/**
 * A tensor of known shape, and the operation that makes it. The methods check shapes and return new
 * values; on constants they compute the result at once. Values are compared by identity.
 */
public final class Value {
  /** A larger window is pooled along each axis in turn, which a GPU can share out. */
  private static final int MAX_POOL_TAPS = 64;

  private final Shape shape;
  private final Operation operation;
  private final List<Value> inputs;
  private @Nullable String layer;

  /** Unlike the other ways to make a value, this checks only that it has elements. */
  public Value(Shape shape, Operation operation, List<Value> inputs) {
    if (shape.count() == 0 && !(operation instanceof Constant)) {
      throw LayerException.size("its result of " + shape + " would be empty");
    }
    if (inputs.stream().anyMatch(input -> input.shape.count() == 0)) {
      throw LayerException.size("one of its inputs is empty");
    }
    this.shape = shape;
    this.operation = operation;
    this.inputs = List.copyOf(inputs);
  }

  public static Value of(Constant constant) {
    return new Value(constant.shape(), constant, List.of());
  }

  public Shape shape() {
    return shape;
  }

  public Operation operation() {
    return operation;
  }

  public List<Value> inputs() {
    return inputs;
  }

  public Value input() {
    return inputs.get(0);
  }

  /** The name under which a profile shows it. */
  public String layer() {
    return layer == null ? "" : layer;
  }

  /** Names this value, and those before it that have no name yet. */
  public Value madeBy(String name) {
    List<Value> unnamed = new ArrayList<>(List.of(this));
    while (!unnamed.isEmpty()) {
      Value next = unnamed.remove(unnamed.size() - 1);
      if (next.layer == null) {
        next.layer = name;
        unnamed.addAll(next.inputs);
      }
    }
    return this;
  }

  public boolean isConstant() {
    return operation instanceof Constant;
  }

  /** {@code role} names the value in the error, as in "its weights". */
  public Constant constant(String role) {
    if (operation instanceof Constant constant) {
      return constant;
    }
    throw LayerException.definition(role + " may depend on the input's size, but not its values");
  }

  /** A value that has only this one as its input. */
  public Value then(Shape result, Operation next) {
    return new Value(result, next, List.of(this));
  }

  /** This value, if it is an NCHW image. */
  public Value requireImage() {
    LayerException.require(shape.rank() == 4, "it takes 4 axes, and its input is " + shape);
    return this;
  }

  /** Windows that would overhang the padding are dropped. */
  public Value convolve(Window rows, Window columns, Filter filter) {
    requireImage();
    int height = rows.positions(shape.size(2), Overhang.DROPPED);
    int width = columns.positions(shape.size(3), Overhang.DROPPED);
    return filtered(rows, columns, filter, false, height, width);
  }

  public Value deconvolve(Window rows, Window columns, Filter filter, long height, long width) {
    return filtered(rows, columns, filter, true, height, width);
  }

  private Value filtered(
      Window rows, Window columns, Filter filter, boolean transposed, long height, long width) {
    if (filter.inputs() != shape.size(1)) {
      throw LayerException.weights(
          "its weights take " + filter.inputs() + " channels, and its input has " + shape.size(1));
    }
    return then(
        Shape.of(shape.size(0), filter.outputs(), height, width),
        new Convolve(rows, columns, filter, transposed, false, Activation.NONE, false, false));
  }

  /** Multiplies the axes from {@code axis} on, flattened, with a filter of 1x1. */
  public Value innerProduct(int axis, Filter filter) {
    int length = shape.count(axis, shape.rank());
    if (length != filter.inputs()) {
      throw LayerException.size(
          "its weights take " + filter.inputs() + " numbers, and its input has " + length);
    }
    return reshape(Shape.of(shape.count(0, axis), length, 1, 1))
        .convolve(Window.POINT, Window.POINT, filter)
        .reshape(shape.replace(axis, shape.rank(), filter.outputs()));
  }

  /** Slides the windows over the last two axes. */
  public Value pool(Window rows, Window columns, Operation.Pool.Kind kind, Overhang overhang) {
    requireImage();
    for (Window window : List.of(rows, columns)) {
      LayerException.require(
          Math.max(window.padBefore(), window.padAfter()) < window.span(),
          "its padding must be smaller than its window");
    }
    int height = rows.positions(shape.size(2), overhang);
    int width = columns.positions(shape.size(3), overhang);
    Shape result = shape.replace(2, 4, height, width);
    if ((long) rows.kernel() * columns.kernel() > MAX_POOL_TAPS) {
      return then(shape.with(3, width), new Operation.Pool(Window.POINT, columns, kind))
          .then(result, new Operation.Pool(rows, Window.POINT, kind));
    }
    return then(result, new Operation.Pool(rows, columns, kind));
  }

  /** The axis keeps a size of 1. */
  public Value reduce(int axis, Operation.Reduce.Kind kind) {
    return then(shape.with(axis, 1), new Operation.Reduce(axis, kind));
  }

  public Value softmax(int axis, boolean logarithmic) {
    return then(shape, new Operation.Softmax(axis, logarithmic));
  }

  /** Divides by {@code (bias + alpha * m) ^ beta}, for the mean square m of nearby channels. */
  public Value normalizeLocally(int window, double bias, double alpha, double beta) {
    Taps sums = Taps.summing(shape.size(shape.axis(1)), window, (window - 1) / 2);
    // As a power the squares are floats; halves would overflow.
    Value energy =
        combine(Formula.POWER, 2).resample(Map.of(1, sums), 0).map(Affine.of(alpha / window, bias));
    return combine(Formula.MULTIPLY, energy.combine(Formula.POWER, -beta));
  }

  /** Axes without taps stay as they are. */
  public Value resample(Map<Integer, Taps> byAxis, float fill) {
    long[] sizes = shape.toLongs();
    byAxis.forEach((axis, taps) -> sizes[axis] = taps.positions());
    return byAxis.isEmpty()
        ? this
        : then(Shape.of(sizes), new Operation.Resample(Map.copyOf(byAxis), fill));
  }

  /** Takes the elements at these positions of an axis, which the caller has checked. */
  public Value gather(int axis, long positions, IntUnaryOperator source) {
    if (operation instanceof Constant constant) {
      int run = shape.count(axis + 1, shape.rank());
      int count = (int) positions;
      return of(
          constant.take(
              shape.with(axis, positions),
              i ->
                  (i / run / count * shape.size(axis) + source.applyAsInt(i / run % count)) * run
                      + i % run));
    }
    return positions == 1
        ? slice(axis, source.applyAsInt(0), 1)
        : resample(Map.of(axis, Taps.selecting(positions, source)), 0);
  }

  /** Both have at least two axes. Constant weights of two axes become an inner product. */
  public Value multiplyMatrices(Value right) {
    int rank = shape.rank();
    Shape other = right.shape;
    if (right.operation instanceof Constant weights && other.rank() == 2) {
      return innerProduct(rank - 1, Filter.of(weights.reshape(other.extended(4)), 1, true, null));
    }
    if (shape.size(rank - 1) != other.size(other.rank() - 2)) {
      throw LayerException.size("matrices of " + shape + " and " + other + " do not multiply");
    }
    Shape result = Shape.broadcast(shape.with(rank - 1, 1), other.with(other.rank() - 2, 1));
    return new Value(result, new Operation.MultiplyMatrices(), List.of(this, right));
  }

  public Value activate(Activation activation) {
    Constant slopes = activation.slopes();
    return pointwise(slopes == null ? 1 : slopes.count(), new Pointwise(null, activation));
  }

  public Value map(Affine affine) {
    return pointwise(affine.channels(), new Pointwise(affine, Activation.NONE));
  }

  private Value pointwise(int channels, Pointwise next) {
    if (channels != 1 && (shape.rank() < 2 || channels != shape.size(1))) {
      throw LayerException.weights(
          "its weights are for " + channels + " channels, and its input is " + shape);
    }
    // Ahead of an inner product's reshape, it can be fused.
    if (operation instanceof Reshape
        && shape.rank() == 2
        && input().shape.equals(shape.extended(4))) {
      return input().pointwise(channels, next).reshape(shape);
    }
    return then(shape, next);
  }

  public Value apply(Formula unary) {
    return combine(unary, this);
  }

  public Value combine(Formula formula, double second) {
    return combine(formula, of(Constant.scalar(second)));
  }

  /** Element by element, with broadcasting. */
  public Value combine(Formula formula, Value second) {
    Shape result = Shape.broadcast(shape, second.shape);
    if (operation instanceof Constant a && second.operation instanceof Constant b) {
      return of(formula.fold(result, a, b));
    }
    Value simpler = Idioms.simplify(formula, this, second, result);
    return simpler != null
        ? simpler
        : new Value(result, new Combine(formula, Activation.NONE), List.of(this, second));
  }

  /** The same elements in the same order. */
  public Value reshape(Shape target) {
    if (target.count() != shape.count()) {
      throw LayerException.size("a value of " + shape + " cannot become " + target);
    }
    if (operation instanceof Constant constant) {
      return of(constant.reshape(target));
    }
    Value source = operation instanceof Reshape ? input() : this;
    return source.shape.equals(target) ? source : source.then(target, new Reshape());
  }

  /** As a file gives it: one size may be -1, which stands for what the others leave. */
  public Value reshapeInferring(long... sizes) {
    long[] known = sizes.clone();
    int open = -1;
    for (int axis = 0; axis < known.length; axis++) {
      if (known[axis] == -1) {
        LayerException.require(open < 0, "only one size of its shape may be -1");
        open = axis;
        known[axis] = 1;
      }
    }
    Shape target = Shape.of(known);
    if (open >= 0 && target.count() > 0 && shape.count() % target.count() == 0) {
      target = target.with(open, shape.count() / target.count());
    }
    return reshape(target);
  }

  /** Axis i of the result is this one's axis {@code order.get(i)}. */
  public Value permute(List<Integer> order) {
    LayerException.require(
        order.size() == shape.rank() && order.stream().distinct().count() == shape.rank(),
        "the order " + order + " does not name each axis of " + shape + " once");
    return rearrange(new Operation.Permute(order));
  }

  /** Consecutive elements along an axis. */
  public Value slice(int axis, long first, long count) {
    if (first < 0 || count < 0 || count > shape.size(axis) - first) {
      throw LayerException.size(
          count + " elements from " + first + " on are not inside axis " + axis + " of " + shape);
    }
    return rearrange(new Operation.Slice(axis, (int) first, (int) count, 1));
  }

  /** The caller has checked that it stays inside this value. */
  public Value rearrange(Rearrangement rearrangement) {
    Strides whole = Strides.dense(shape, 0);
    Strides part = rearrangement.applyTo(whole);
    if (part.equals(whole)) {
      return this;
    }
    return operation instanceof Constant constant
        ? of(constant.take(part.shape(), part::locate))
        : then(part.shape(), rearrangement);
  }

  /** Joins values whose other axes are equal. */
  public static Value concat(long signedAxis, List<Value> parts) {
    Shape first = parts.get(0).shape;
    int axis = first.axis(signedAxis);
    long total = 0;
    for (Value part : parts) {
      if (part.shape.rank() != first.rank()
          || !part.shape.with(axis, 1).equals(first.with(axis, 1))) {
        throw LayerException.size(
            first + " and " + part.shape + " cannot be joined along axis " + axis);
      }
      total += part.shape.size(axis);
    }
    Shape joined = first.with(axis, total);
    if (parts.stream().allMatch(Value::isConstant)) {
      return of(
          Constant.concat(joined, axis, parts.stream().map(part -> part.constant("")).toList()));
    }
    List<Value> filled = parts.stream().filter(part -> part.shape.count() > 0).toList();
    return filled.size() == 1
        ? filled.get(0)
        : new Value(joined, new Operation.Concat(axis), filled);
  }
}
