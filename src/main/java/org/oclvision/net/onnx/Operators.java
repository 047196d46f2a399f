package org.oclvision.net.onnx;

import static java.util.Map.entry;

import java.util.Map;
import java.util.function.Function;
import org.oclvision.net.graph.Activation;
import org.oclvision.net.graph.Activation.Kind;
import org.oclvision.net.graph.Formula;
import org.oclvision.net.graph.Layer;
import org.oclvision.net.graph.LayerException;
import org.oclvision.net.graph.Operation.Pool;
import org.oclvision.net.graph.Operation.Reduce;

/** The operators, by ONNX's names. */
final class Operators {
  private static final Map<String, Function<Node, Layer>> KINDS =
      Map.ofEntries(
          entry("Abs", unary(Formula.ABS)),
          entry("Add", binary(Formula.ADD)),
          entry("AveragePool", WindowOperators::averagePool),
          entry("BatchNormalization", ArithmeticOperators::batchNormalization),
          entry("Cast", ConstantOperators::cast),
          entry("Ceil", unary(Formula.CEIL)),
          entry("Clip", ArithmeticOperators::clip),
          entry("Concat", ShapeOperators::concat),
          entry("Constant", ConstantOperators::constant),
          entry("ConstantOfShape", ConstantOperators::constantOfShape),
          entry("Conv", WindowOperators::conv),
          entry("ConvTranspose", WindowOperators::convTranspose),
          entry("DepthToSpace", ShapeOperators::depthToSpace),
          entry("Div", binary(Formula.DIVIDE)),
          entry("Dropout", ArithmeticOperators::dropout),
          entry("Elu", node -> Layer.of(Activation.of(Kind.ELU, node.number("alpha", 1), 0))),
          entry("Equal", ConstantOperators::equal),
          entry("Exp", unary(Formula.EXP)),
          entry("Expand", ShapeOperators::expand),
          entry("Flatten", ShapeOperators::flatten),
          entry("Floor", unary(Formula.FLOOR)),
          entry("Gather", SelectingOperators::gather),
          entry("Gemm", ArithmeticOperators::gemm),
          entry("GlobalAveragePool", node -> WindowOperators.globalPool(Pool.Kind.AVERAGE)),
          entry("GlobalMaxPool", node -> WindowOperators.globalPool(Pool.Kind.MAXIMUM)),
          entry("HardSigmoid", ArithmeticOperators::hardSigmoid),
          entry("HardSwish", node -> Layer.of(Activation.of(Kind.HARD_SWISH, 1 / 6f, 0.5f))),
          entry("Identity", node -> Layer.of(x -> x)),
          entry("InstanceNormalization", ArithmeticOperators::instanceNormalization),
          entry("LeakyRelu", node -> Layer.of(Activation.leaky(node.number("alpha", 0.01f)))),
          entry("Log", unary(Formula.LOG)),
          entry("LogSoftmax", node -> ArithmeticOperators.softmax(node, true)),
          entry("LRN", ArithmeticOperators::lrn),
          entry("MatMul", ArithmeticOperators::matMul),
          entry("Max", variadic(Formula.MAXIMUM)),
          entry("MaxPool", WindowOperators::maxPool),
          entry("Min", variadic(Formula.MINIMUM)),
          entry("Mul", binary(Formula.MULTIPLY)),
          entry("Neg", node -> Layer.of(ArithmeticOperators::negate)),
          entry("Pad", SelectingOperators::pad),
          entry("Pow", binary(Formula.POWER)),
          entry("PRelu", binary(Formula.RECTIFY)),
          entry("Range", ConstantOperators::range),
          entry("Reciprocal", node -> Layer.of(x -> x.combine(Formula.POWER, -1))),
          entry("ReduceL2", node -> ArithmeticOperators.reduce(node, Reduce.Kind.SQUARES)),
          entry("ReduceMax", node -> ArithmeticOperators.reduce(node, Reduce.Kind.MAXIMUM)),
          entry("ReduceMean", node -> ArithmeticOperators.reduce(node, Reduce.Kind.MEAN)),
          entry("ReduceSum", node -> ArithmeticOperators.reduce(node, Reduce.Kind.SUM)),
          entry("Relu", node -> Layer.of(Activation.of(Kind.RELU))),
          entry("Reshape", ShapeOperators::reshape),
          entry("Resize", Resizing::create),
          entry("Shape", ConstantOperators::shape),
          entry("Sigmoid", node -> Layer.of(Activation.of(Kind.SIGMOID))),
          entry("Slice", SelectingOperators::slice),
          entry("Softmax", node -> ArithmeticOperators.softmax(node, false)),
          entry("Softplus", unary(Formula.SOFTPLUS)),
          entry("Split", SelectingOperators::split),
          entry("Sqrt", unary(Formula.SQRT)),
          entry("Squeeze", ShapeOperators::squeeze),
          entry("Sub", binary(Formula.SUBTRACT)),
          entry("Sum", variadic(Formula.ADD)),
          entry("Tanh", node -> Layer.of(Activation.of(Kind.TANH))),
          entry("Tile", SelectingOperators::tile),
          entry("Transpose", ShapeOperators::transpose),
          entry("Unsqueeze", ShapeOperators::unsqueeze),
          entry("Upsample", Resizing::create),
          entry("Where", ConstantOperators::where));

  private Operators() {}

  static Layer create(Node node) {
    Function<Node, Layer> kind = KINDS.get(node.operator());
    if (kind == null) {
      throw LayerException.definition("this kind of layer is not supported");
    }
    return kind.apply(node);
  }

  private static Function<Node, Layer> unary(Formula formula) {
    return node -> Layer.of(x -> x.apply(formula));
  }

  private static Function<Node, Layer> binary(Formula formula) {
    return node -> node.layer(2, inputs -> inputs.get(0).combine(formula, inputs.get(1)));
  }

  private static Function<Node, Layer> variadic(Formula formula) {
    return node ->
        node.layer(
            Integer.MAX_VALUE,
            inputs -> inputs.all().stream().reduce((a, b) -> a.combine(formula, b)).orElseThrow());
  }
}
