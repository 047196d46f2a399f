package org.oclvision.net.onnx;

import static org.oclvision.net.graph.LayerException.require;

import java.util.List;
import java.util.Optional;
import org.oclvision.net.graph.Activation;
import org.oclvision.net.graph.Activation.Kind;
import org.oclvision.net.graph.Affine;
import org.oclvision.net.graph.Constant;
import org.oclvision.net.graph.Filter;
import org.oclvision.net.graph.Formula;
import org.oclvision.net.graph.Layer;
import org.oclvision.net.graph.LayerException;
import org.oclvision.net.graph.Operation.Pool;
import org.oclvision.net.graph.Operation.Reduce;
import org.oclvision.net.graph.Shape;
import org.oclvision.net.graph.Value;

/** ONNX's products, normalisations, reductions, and activations with settings. */
final class ArithmeticOperators {
  private static final float DEFAULT_EPSILON = 1e-5f;

  private ArithmeticOperators() {}

  static Value negate(Value x) {
    return x.combine(Formula.MULTIPLY, Value.of(Constant.ofIntegers(Shape.of(), -1)));
  }

  static Layer hardSigmoid(Node node) {
    return Layer.of(
        Activation.of(Kind.HARD_SIGMOID, node.number("alpha", 0.2f), node.number("beta", 0.5f)));
  }

  static Layer clip(Node node) {
    Optional<Constant> min = node.number("min").map(Constant::scalar);
    Optional<Constant> max = node.number("max").map(Constant::scalar);
    return node.layer(
        3,
        inputs ->
            inputs
                .get(0)
                .activate(
                    Activation.of(
                        Kind.CLIP,
                        inputs.setting(min, 1, "min").map(it -> it.get(0)).orElse(-Float.MAX_VALUE),
                        inputs
                            .setting(max, 2, "max")
                            .map(it -> it.get(0))
                            .orElse(Float.MAX_VALUE))));
  }

  static Layer dropout(Node node) {
    node.ignore("ratio", "seed");
    return node.layer(
        3,
        inputs -> {
          requireInference(
              inputs.constant(2, "training_mode").map(it -> it.get(0)).orElse(0f) != 0);
          return inputs.get(0);
        });
  }

  private static void requireInference(boolean training) {
    require(!training, "it was exported in training mode");
  }

  static Layer batchNormalization(Node node) {
    node.ignore("momentum");
    requireInference(node.flag("training_mode", false));
    require(node.flag("spatial", true), "only spatial batch normalisation is supported");
    float epsilon = node.number("epsilon", DEFAULT_EPSILON);
    return node.layer(
        5,
        inputs -> {
          Constant mean = perChannel(inputs, 3, "mean");
          Affine standard = Affine.standardizing(mean, perChannel(inputs, 4, "variance"), epsilon);
          return inputs.get(0).map(standard.followedBy(learnedAffine(inputs)));
        });
  }

  static Layer instanceNormalization(Node node) {
    float epsilon = node.number("epsilon", DEFAULT_EPSILON);
    return node.layer(
        3,
        inputs -> {
          Shape shape = inputs.get(0).shape();
          int first = shape.axis(2);
          int length = shape.count(first, shape.rank());
          Value x = inputs.get(0).reshape(shape.replace(first, shape.rank(), length));
          Value centered = x.combine(Formula.SUBTRACT, x.reduce(first, Reduce.Kind.MEAN));
          Value variance =
              centered.reduce(first, Reduce.Kind.SQUARES).map(Affine.of(1.0 / length, epsilon));
          return centered
              .combine(Formula.DIVIDE, variance.apply(Formula.SQRT))
              .reshape(shape)
              .map(learnedAffine(inputs));
        });
  }

  private static Affine learnedAffine(Inputs inputs) {
    return new Affine(perChannel(inputs, 1, "scale"), perChannel(inputs, 2, "bias"));
  }

  private static Constant perChannel(Inputs inputs, int position, String name) {
    Shape shape = inputs.get(0).shape();
    Constant values = inputs.required(position, name);
    if (values.count() != shape.size(shape.axis(1))) {
      throw LayerException.weights(
          "its " + name + " of " + values.shape() + " does not fit an input of " + shape);
    }
    return values;
  }

  static Layer lrn(Node node) {
    long size = node.integer("size", 0);
    require(size > 0 && size <= Shape.MAX_COUNT, "its size must be positive");
    float bias = node.number("bias", 1);
    float alpha = node.number("alpha", 1e-4f);
    float beta = node.number("beta", 0.75f);
    return Layer.of(x -> x.normalizeLocally((int) size, bias, alpha, beta));
  }

  /** Before opset 13, all the axes from the given one on count as one. */
  static Layer softmax(Node node, boolean logarithmic) {
    boolean flattens = node.opset() < 13;
    long given = node.integer("axis", flattens ? 1 : -1);
    return Layer.of(
        x -> {
          Shape shape = x.shape();
          int axis = shape.axis(given);
          int end = flattens ? shape.rank() : axis + 1;
          return x.reshape(shape.replace(axis, end, shape.count(axis, end)))
              .softmax(axis, logarithmic)
              .reshape(shape);
        });
  }

  /** The sum of squares stands for its root. */
  static Layer reduce(Node node, Reduce.Kind kind) {
    Optional<Constant> named = node.integers("axes");
    boolean keepsAxes = node.flag("keepdims", true);
    boolean noneByDefault = node.flag("noop_with_empty_axes", false);
    return node.layer(
        2,
        inputs -> {
          Value x = inputs.get(0);
          Optional<Constant> given = inputs.setting(named, 1, "axes").filter(it -> it.count() > 0);
          List<Integer> axes =
              given.isEmpty() && noneByDefault ? List.of() : Axes.namedOrAll(x.shape(), given);
          Value reduced = reduce(x, axes, kind);
          return keepsAxes ? reduced : reduced.reshape(Axes.without(reduced.shape(), axes));
        });
  }

  private static Value reduce(Value x, List<Integer> axes, Reduce.Kind kind) {
    if (kind == Reduce.Kind.MEAN
        && x.shape().rank() == 4
        && axes.stream().sorted().toList().equals(List.of(2, 3))) {
      return WindowOperators.poolGlobally(x, Pool.Kind.AVERAGE);
    }
    if (kind == Reduce.Kind.SQUARES) {
      return axes.isEmpty()
          ? x.apply(Formula.ABS)
          : reduce(x.reduce(axes.get(0), kind), axes.subList(1, axes.size()), Reduce.Kind.SUM)
              .apply(Formula.SQRT);
    }
    for (int axis : axes) {
      x = x.reduce(axis, kind);
    }
    return x;
  }

  static Layer gemm(Node node) {
    boolean transposesFirst = node.flag("transA", false);
    boolean transposesSecond = node.flag("transB", false);
    float alpha = node.number("alpha", 1);
    float beta = node.number("beta", 1);
    return node.layer(
        3,
        inputs -> {
          Value a = inputs.get(0).permute(transposesFirst ? List.of(1, 0) : List.of(0, 1));
          Value b = inputs.get(1);
          Value product;
          if (transposesSecond
              && b.operation() instanceof Constant weights
              && b.shape().rank() == 2) {
            product =
                a.innerProduct(
                    1, Filter.of(weights.reshape(b.shape().extended(4)), 1, false, null));
          } else {
            product =
                a.multiplyMatrices(b.permute(transposesSecond ? List.of(1, 0) : List.of(0, 1)));
          }
          Value scaled = times(product, alpha);
          return inputs
              .optional(2)
              .map(c -> scaled.combine(Formula.ADD, times(c, beta)))
              .orElse(scaled);
        });
  }

  private static Value times(Value x, float factor) {
    return factor == 1 ? x : x.combine(Formula.MULTIPLY, factor);
  }

  /** A vector counts as a row on the left and as a column on the right. */
  static Layer matMul(Node node) {
    return node.layer(
        2,
        inputs -> {
          Shape left = inputs.get(0).shape();
          Shape right = inputs.get(1).shape();
          require(left.rank() > 0 && right.rank() > 0, "it cannot multiply single numbers");
          Value product =
              inputs
                  .get(0)
                  .reshape(left.rank() == 1 ? left.raised(2) : left)
                  .multiplyMatrices(
                      inputs.get(1).reshape(right.rank() == 1 ? right.extended(2) : right));
          Shape shape = product.shape();
          int rank = shape.rank();
          return product.reshape(
              shape.replace(
                  left.rank() == 1 ? rank - 2 : rank - 1, right.rank() == 1 ? rank : rank - 1));
        });
  }
}
