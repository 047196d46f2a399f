package org.oclvision.net.plan;

import java.util.List;
import java.util.Objects;
import org.oclvision.net.graph.Activation;
import org.oclvision.net.graph.Affine;
import org.oclvision.net.graph.Constant;
import org.oclvision.net.graph.Formula;
import org.oclvision.net.graph.Operation.Combine;
import org.oclvision.net.graph.Operation.Pointwise;
import org.oclvision.net.graph.Shape;
import org.oclvision.net.graph.Strides;
import org.oclvision.net.graph.Value;
import org.oclvision.net.launch.Buffer;
import org.oclvision.net.launch.ChannelVectors;
import org.oclvision.net.launch.Launches;
import org.oclvision.net.launch.Slot;

/** Plans element-wise arithmetic: images stay channels-last, and all else becomes floats. */
record ElementLayers(Storage storage, Launches launches) {
  private static final Affine UNCHANGED = Affine.of(1, 0);

  void map(Value value, Pointwise pointwise) {
    Affine affine = pointwise.affine();
    Activation activation = pointwise.activation();
    if (storage.isImage(value.input())) {
      onImages(value, Formula.COPY, Objects.requireNonNullElse(affine, UNCHANGED), activation);
      return;
    }
    Copies copies = new Copies(launches);
    View source = storage.view(value.input());
    View output = placeLike(value, source);
    Constant slopes = activation.slopes();
    Activation simple = slopes == null ? activation : Activation.NONE;
    if (affine != null) {
      View scale = alongChannels(affine.scale(), value);
      copies.combine(Formula.MULTIPLY, source, scale, Activation.NONE, output);
      copies.combine(Formula.ADD, output, alongChannels(affine.shift(), value), simple, output);
      source = output;
    }
    if (slopes != null) {
      copies.combine(Formula.RECTIFY, source, alongChannels(slopes, value), simple, output);
    } else if (affine == null) {
      copies.combine(Formula.COPY, source, source, simple, output);
    }
  }

  void combine(Value value, Combine combine) {
    List<Value> operands = value.inputs();
    if (combine.formula().isSimple()
        && operands.stream().anyMatch(storage::isImage)
        && operands.stream().allMatch(operand -> hasAllChannels(operand, value))) {
      onImages(value, combine.formula(), UNCHANGED, combine.activation());
      return;
    }
    View first = storage.view(operands.get(0));
    View second = storage.view(operands.get(1));
    View output = placeLike(value, first.shape().equals(value.shape()) ? first : second);
    new Copies(launches).combine(combine.formula(), first, second, combine.activation(), output);
  }

  private static boolean hasAllChannels(Value operand, Value result) {
    return operand.shape().rank() == 4
        && result.shape().rank() == 4
        && operand.shape().size(1) == result.shape().size(1);
  }

  /** Nested like the model, so that both are walked through in order. */
  private View placeLike(Value value, View model) {
    Shape shape = value.shape();
    return storage.place(
        value,
        model.shape().equals(shape)
            ? storage.newFloats(shape, model.strides().nesting())
            : storage.newFloats(shape));
  }

  private View alongChannels(Constant values, Value value) {
    Shape shape =
        values.count() == 1
            ? Shape.of()
            : Shape.of(values.count()).extended(value.shape().rank() - 1);
    return storage.constant(values.reshape(shape));
  }

  private void onImages(Value value, Formula formula, Affine affine, Activation activation) {
    Shape shape = value.shape();
    int[] first = operand(value.input(), shape);
    int[] second = operand(value.inputs().get(value.inputs().size() - 1), shape);
    Slot output = storage.placeImage(value);
    launches.add(
        Launches.numbering(launches.program("pointwise.cl"), "formula", Formula.values()),
        "combine_images",
        Grids.ofTasks(launches, shape.count() / shape.size(1), output),
        Buffer.ARENA,
        shape.size(0),
        shape.size(2),
        shape.size(3),
        first,
        second,
        formula,
        ChannelVectors.of(launches, affine.scale(), output.channels()),
        ChannelVectors.of(launches, affine.shift(), output.channels()),
        activation.toWords(),
        ChannelVectors.slopes(launches, activation, output.channels()),
        output.toWords());
  }

  private int[] operand(Value operand, Shape result) {
    Strides strides = storage.image(operand).strides().broadcast(result);
    return new int[] {strides.offset(), strides.step(0), strides.step(2), strides.step(3)};
  }
}
