package org.oclvision.benchmarks;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.oclvision.net.graph.Constant;
import org.oclvision.net.graph.Operation;
import org.oclvision.net.graph.Operation.Combine;
import org.oclvision.net.graph.Operation.Convolve;
import org.oclvision.net.graph.Operation.Pointwise;
import org.oclvision.net.graph.Operation.Resample;
import org.oclvision.net.graph.Shape;
import org.oclvision.net.graph.Value;
import org.oclvision.net.plan.Fusion;

/**
 * The operations that we run for one input shape, after fusion, for cudnn_nets.py. Each comes after
 * its inputs, which it names by position.
 */
record LayerList(List<Layer> layers) {
  /** {@code settings} has no weights: they do not change the time. */
  record Layer(
      String kind, List<Integer> inputs, List<Integer> shape, Map<String, Object> settings) {}

  static LayerList of(Model model, List<Integer> shape) {
    LayerList list = new LayerList(new ArrayList<>());
    Map<Value, Integer> positions = new HashMap<>();
    Fusion.fuse(model.graph().trace(List.of(Shape.of(shape)), model.outputs()), false)
        .forEach(output -> list.add(output, positions));
    return list;
  }

  private int add(Value value, Map<Value, Integer> positions) {
    Integer known = positions.get(value);
    if (known != null) {
      return known;
    }
    List<Integer> inputs = value.inputs().stream().map(input -> add(input, positions)).toList();
    Operation operation = value.operation();
    layers.add(
        new Layer(
            operation.getClass().getSimpleName(),
            inputs,
            value.shape().toList(),
            settingsOf(operation)));
    positions.put(value, layers.size() - 1);
    return layers.size() - 1;
  }

  private static Map<String, Object> settingsOf(Operation operation) {
    if (operation instanceof Convolve it) {
      return Map.of(
          "rows",
          it.rows(),
          "columns",
          it.columns(),
          "groups",
          it.filter().groups(),
          "transposed",
          it.transposed(),
          "residual",
          it.residual(),
          "lateResidual",
          it.lateResidual(),
          "activation",
          it.activation().kind());
    }
    if (operation instanceof Pointwise it) {
      return Map.of("affine", it.affine() != null, "activation", it.activation().kind());
    }
    if (operation instanceof Combine it) {
      return Map.of("formula", it.formula(), "activation", it.activation().kind());
    }
    // The other records are small enough to go as they are.
    return operation instanceof Constant || operation instanceof Resample
        ? Map.of()
        : Map.of("it", operation);
  }
}
