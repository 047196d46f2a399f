package org.oclvision.net.onnx;

import static org.oclvision.net.graph.LayerException.require;

import java.util.List;
import java.util.function.IntUnaryOperator;
import org.oclvision.net.graph.Constant;
import org.oclvision.net.graph.Layer;
import org.oclvision.net.graph.LayerException;
import org.oclvision.net.graph.Shape;
import org.oclvision.net.graph.Strides;
import org.oclvision.net.graph.Value;

/** The operators with which exporters compute shapes. All are evaluated while a plan is made. */
final class ConstantOperators {
  private ConstantOperators() {}

  static Layer constant(Node node) {
    Constant value =
        node.tensor("value")
            .or(() -> node.number("value_float").map(Constant::scalar))
            .or(() -> node.numbers("value_floats"))
            .or(() -> node.integer("value_int").map(it -> Constant.ofIntegers(Shape.of(), it)))
            .or(() -> node.integers("value_ints"))
            .orElseThrow(() -> LayerException.definition("it holds no dense tensor or numbers"));
    return node.layer(0, inputs -> Value.of(value));
  }

  static Layer shape(Node node) {
    long start = node.integer("start", 0);
    long end = node.integer("end", Shape.MAX_RANK);
    return Layer.of(
        x -> {
          int first = within(start, x.shape().rank());
          long[] sizes =
              x.shape().range(first, Math.max(first, within(end, x.shape().rank()))).toLongs();
          return Value.of(Constant.ofIntegers(Shape.of(sizes.length), sizes));
        });
  }

  private static int within(long axis, int rank) {
    return (int) Math.max(0, Math.min(rank, axis < 0 ? axis + rank : axis));
  }

  static Layer constantOfShape(Node node) {
    Constant fill = Axes.sized(node.tensor("value").orElse(Constant.scalar(0)), 1, "value");
    return Layer.of(
        sizes -> Value.of(fill.take(Shape.of(sizes.constant("its shape").longs()), i -> 0)));
  }

  /** Every floating type is float32 here. */
  static Layer cast(Node node) {
    node.ignore("saturate", "round_mode");
    long number = node.integer("to", 0);
    DataType type = DataType.of(number);
    return Layer.of(
        x -> {
          if (DataType.isFloating(number)) {
            return x.operation() instanceof Constant it
                ? Value.of(Constant.of(x.shape(), it.floats()))
                : x;
          }
          Constant source = x.constant("a cast to " + type);
          return Value.of(
              Constant.generateIntegers(
                  x.shape(),
                  i ->
                      switch (type) {
                        case BOOL -> source.get(i) == 0 ? 0 : 1;
                        case UINT8 -> source.getLong(i) & 0xff;
                        case INT8 -> (byte) source.getLong(i);
                        case INT32 -> (int) source.getLong(i);
                        default -> source.getLong(i);
                      }));
        });
  }

  static Layer range(Node node) {
    return node.layer(
        3,
        inputs -> {
          Constant start = Axes.sized(inputs.required(0, "start"), 1, "start");
          Constant limit = Axes.sized(inputs.required(1, "limit"), 1, "limit");
          Constant delta = Axes.sized(inputs.required(2, "delta"), 1, "delta");
          require(delta.get(0) != 0, "its delta cannot be 0");
          double steps = (exact(limit, 0) - exact(start, 0)) / exact(delta, 0);
          Shape shape =
              Shape.of((long) Math.max(0, Math.ceil(start.isWhole() ? steps : (float) steps)));
          return Value.of(
              start.isWhole()
                  ? Constant.generateIntegers(shape, i -> start.getLong(0) + i * delta.getLong(0))
                  : Constant.generate(shape, i -> start.get(0) + i * delta.get(0)));
        });
  }

  static Layer equal(Node node) {
    return node.layer(
        2,
        inputs -> {
          Constant a = inputs.required(0, "operands");
          Constant b = inputs.required(1, "operands");
          Shape shape = Shape.broadcast(a.shape(), b.shape());
          IntUnaryOperator inA = positions(a, shape);
          IntUnaryOperator inB = positions(b, shape);
          return Value.of(
              Constant.generateIntegers(
                  shape, i -> exact(a, inA.applyAsInt(i)) == exact(b, inB.applyAsInt(i)) ? 1 : 0));
        });
  }

  static Layer where(Node node) {
    return node.layer(
        3,
        inputs -> {
          Constant condition = inputs.required(0, "condition");
          Constant yes = inputs.required(1, "choices");
          Constant no = inputs.required(2, "choices");
          Shape shape =
              Shape.broadcast(condition.shape(), Shape.broadcast(yes.shape(), no.shape()));
          IntUnaryOperator inCondition = positions(condition, shape);
          IntUnaryOperator inYes = positions(yes, shape);
          IntUnaryOperator inNo = positions(no, shape);
          Value both = Value.concat(0, List.of(flat(yes), flat(no)));
          return both.gather(
                  0,
                  shape.count(),
                  i ->
                      condition.get(inCondition.applyAsInt(i)) != 0
                          ? inYes.applyAsInt(i)
                          : yes.count() + inNo.applyAsInt(i))
              .reshape(shape);
        });
  }

  private static Value flat(Constant constant) {
    return Value.of(constant.reshape(Shape.of(constant.count())));
  }

  private static double exact(Constant constant, int position) {
    return constant.isWhole() ? (double) constant.getLong(position) : constant.get(position);
  }

  private static IntUnaryOperator positions(Constant constant, Shape broadcast) {
    return Strides.dense(constant.shape(), 0).broadcast(broadcast)::locate;
  }
}
