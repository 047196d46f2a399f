package org.oclvision.net.caffe;

import static org.oclvision.net.graph.LayerException.require;

import java.util.List;
import org.oclvision.net.graph.Activation;
import org.oclvision.net.graph.Activation.Kind;
import org.oclvision.net.graph.Affine;
import org.oclvision.net.graph.Constant;
import org.oclvision.net.graph.Formula;
import org.oclvision.net.graph.Layer;
import org.oclvision.net.graph.Shape;
import org.oclvision.net.graph.Value;
import org.oclvision.net.schema.Prototxt;

/** Caffe's element-wise layers. */
final class ArithmeticLayers {
  private ArithmeticLayers() {}

  static Layer relu(Source source) {
    return Layer.of(Activation.leaky(source.settings().getReluParam().getNegativeSlope()));
  }

  static Layer prelu(Source source) {
    boolean shared = source.settings().getPreluParam().getChannelShared();
    return Layer.of(
        x -> x.activate(Activation.prelu(source.blobs(shared ? Shape.of() : channels(x)).get(0))));
  }

  static Layer clip(Source source) {
    Prototxt.Clip given = source.settings().getClipParam();
    require(given.hasMin() && given.hasMax(), "it needs a min and a max");
    return Layer.of(Activation.of(Kind.CLIP, given.getMin(), given.getMax()));
  }

  static Layer swish(Source source) {
    float beta = source.settings().getSwishParam().getBeta();
    return Layer.of(
        x -> x.combine(Formula.MULTIPLY, scaled(x, beta, 0).activate(Activation.of(Kind.SIGMOID))));
  }

  static Layer power(Source source) {
    Prototxt.Power given = source.settings().getPowerParam();
    return Layer.of(
        x -> {
          Value base = scaled(x, given.getScale(), given.getShift());
          return given.getPower() == 1 ? base : base.combine(Formula.POWER, given.getPower());
        });
  }

  static Layer exp(Source source) {
    Prototxt.Exponential given = source.settings().getExpParam();
    double log = logOfBase(given);
    return Layer.of(
        x -> scaled(x, log * given.getScale(), log * given.getShift()).apply(Formula.EXP));
  }

  static Layer log(Source source) {
    Prototxt.Exponential given = source.settings().getLogParam();
    double log = logOfBase(given);
    return Layer.of(
        x -> scaled(scaled(x, given.getScale(), given.getShift()).apply(Formula.LOG), 1 / log, 0));
  }

  private static double logOfBase(Prototxt.Exponential given) {
    require(given.getBase() == -1 || given.getBase() > 0, "its base must be positive, or -1 for e");
    return given.getBase() == -1 ? 1 : Math.log(given.getBase());
  }

  /** The file holds sums, and a third blob with what to divide them by. */
  static Layer batchNorm(Source source) {
    Prototxt.BatchNorm given = source.settings().getBatchNormParam();
    require(given.getUseGlobalStats(), "use_global_stats: false is for training; remove it");
    return Layer.of(
        x -> {
          Shape shape = channels(x);
          List<Constant> blobs = source.blobs(shape, shape, Shape.of(1));
          double divisor = blobs.get(2).get(0);
          double factor = divisor == 0 ? 0 : 1 / divisor;
          return x.map(
              Affine.standardizing(
                  Constant.generate(shape, i -> blobs.get(0).get(i) * factor),
                  Constant.generate(shape, i -> blobs.get(1).get(i) * factor),
                  given.getEps()));
        });
  }

  static Layer scale(Source source) {
    Prototxt.Scale given = source.settings().getScaleParam();
    return Layer.of(
        1,
        2,
        inputs -> {
          Value x = inputs.get(0);
          Shape shape = operandShape(given, inputs);
          Value factors;
          List<Constant> blobs;
          if (inputs.size() == 2) {
            blobs = given.getBiasTerm() ? source.blobs(shape) : List.of();
            factors = inputs.get(1);
          } else {
            blobs = source.blobs(shape, given.getBiasTerm(), shape);
            factors = Value.of(blobs.get(0));
          }
          Value product = alongAxis(Formula.MULTIPLY, x, factors, given);
          return given.getBiasTerm()
              ? alongAxis(Formula.ADD, product, Value.of(blobs.get(blobs.size() - 1)), given)
              : product;
        });
  }

  static Layer bias(Source source) {
    Prototxt.Scale given = source.settings().getBiasParam();
    return Layer.of(
        1,
        2,
        inputs -> {
          Shape shape = operandShape(given, inputs);
          Value terms = inputs.size() == 2 ? inputs.get(1) : Value.of(source.blobs(shape).get(0));
          return alongAxis(Formula.ADD, inputs.get(0), terms, given);
        });
  }

  private static Shape operandShape(Prototxt.Scale given, List<Value> inputs) {
    if (inputs.size() == 2) {
      return inputs.get(1).shape();
    }
    Shape shape = inputs.get(0).shape();
    int axis = shape.axis(given.getAxis());
    int axes = given.getNumAxes() == -1 ? shape.rank() - axis : given.getNumAxes();
    require(axes >= 0 && axes <= shape.rank() - axis, "its num_axes does not fit " + shape);
    return shape.range(axis, axis + axes);
  }

  /** The operand's first axis meets the layer's axis. */
  private static Value alongAxis(Formula formula, Value x, Value operand, Prototxt.Scale given) {
    int rank = x.shape().rank();
    int axis = operand.shape().rank() == 0 ? 0 : x.shape().axis(given.getAxis());
    require(
        operand.shape().rank() <= rank - axis,
        "a value of " + operand.shape() + " does not fit " + x.shape() + " from axis " + axis);
    return x.combine(formula, operand.reshape(operand.shape().extended(rank - axis).raised(rank)));
  }

  static Layer eltwise(Source source) {
    Prototxt.Eltwise given = source.settings().getEltwiseParam();
    Formula formula =
        switch (given.getOperation()) {
          case PROD -> Formula.MULTIPLY;
          case SUM -> Formula.ADD;
          case MAX -> Formula.MAXIMUM;
        };
    boolean weighted = given.getCoeffCount() > 0;
    require(
        !weighted
            || (formula == Formula.ADD
                && given.getCoeffCount() == source.settings().getBottomCount()),
        "only a sum takes coefficients, one for each bottom");
    return Layer.of(
        2,
        Integer.MAX_VALUE,
        inputs -> {
          Value result = scaled(inputs.get(0), weighted ? given.getCoeff(0) : 1, 0);
          for (int i = 1; i < inputs.size(); i++) {
            require(
                inputs.get(i).shape().rank() == result.shape().rank(),
                "its bottoms have different numbers of axes");
            result =
                result.combine(formula, scaled(inputs.get(i), weighted ? given.getCoeff(i) : 1, 0));
          }
          return result;
        });
  }

  private static Value scaled(Value x, double scale, double shift) {
    return scale == 1 && shift == 0 ? x : x.map(Affine.of(scale, shift));
  }

  static Shape channels(Value x) {
    return Shape.of(x.shape().size(x.shape().axis(1)));
  }
}
