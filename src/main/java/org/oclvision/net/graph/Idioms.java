package org.oclvision.net.graph;

import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.oclvision.net.graph.Activation.Kind;
import org.oclvision.net.graph.Operation.Pointwise;

/** Recognises the arithmetic in which exporters spell out what a convolution can absorb. */
final class Idioms {
  private Idioms() {}

  /** A pointwise value that equals the formula's result, if there is one. */
  static @Nullable Value simplify(Formula formula, Value first, Value second, Shape result) {
    Value simpler = first.shape().equals(result) ? inOrder(formula, first, second) : null;
    boolean commutes = formula == Formula.ADD || formula == Formula.MULTIPLY;
    if (simpler == null && commutes && second.shape().equals(result)) {
      return inOrder(formula, second, first);
    }
    return simpler;
  }

  private static @Nullable Value inOrder(Formula formula, Value x, Value other) {
    if (other.operation() instanceof Constant constant && isPerChannel(constant, x.shape())) {
      return withChannels(formula, x, constant.reshape(Shape.of(constant.count())));
    }
    if (formula == Formula.MULTIPLY
        && other.operation() instanceof Pointwise gate
        && gate.affine() == null
        && other.input().equals(x)) {
      Activation activation = gate.activation();
      return switch (activation.kind()) {
        case SIGMOID -> x.activate(Activation.of(Kind.SWISH));
        case HARD_SIGMOID ->
            x.activate(Activation.of(Kind.HARD_SWISH, activation.a(), activation.b()));
        default -> null;
      };
    }
    return null;
  }

  private static boolean isPerChannel(Constant constant, Shape shape) {
    return constant.count() == 1
        || (shape.rank() >= 2 && constant.shape().raised(shape.rank()).size(1) == constant.count());
  }

  private static @Nullable Value withChannels(Formula formula, Value x, Constant values) {
    Constant one = Constant.scalar(1);
    return switch (formula) {
      case ADD -> x.map(new Affine(one, values));
      case SUBTRACT ->
          x.map(new Affine(one, Constant.generate(values.shape(), i -> -values.get(i))));
      case MULTIPLY -> scaled(x, values);
      case DIVIDE -> {
        Constant inverse = Constant.generate(values.shape(), i -> 1.0 / values.get(i));
        yield scaled(x, inverse);
      }
      case RECTIFY -> x.activate(Activation.prelu(values));
      default -> null;
    };
  }

  /** Folding an infinity into weights would turn their zeros into NaNs. */
  private static @Nullable Value scaled(Value x, Constant factors) {
    ConstantBudget.spend(factors.shape(), Float.BYTES);
    return IntStream.range(0, factors.count()).allMatch(i -> Float.isFinite(factors.get(i)))
        ? x.map(new Affine(factors, Constant.scalar(0)))
        : null;
  }
}
