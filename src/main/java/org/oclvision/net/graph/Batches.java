package org.oclvision.net.graph;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/**
 * Gives batches to a model that was exported for one item. Where its reshapes would mix the items
 * or fail, each item goes through the layers alone, within the same plan.
 */
final class Batches {
  private static final int MOST_SINGLY = 1024;

  private Batches() {}

  /** {@code tracer} gives the values of the blobs, by number, for some inputs. */
  static List<Value> trace(
      List<Value> inputs,
      List<Integer> targets,
      Function<List<Value>, Map<Integer, Value>> tracer) {
    int batch = itemsOf(inputs.get(0));
    if (batch == 1 || inputs.stream().anyMatch(input -> itemsOf(input) != batch)) {
      return targets.stream().map(tracer.apply(inputs)::get).toList();
    }
    List<Map<Integer, Value>> items = new ArrayList<>(List.of(tracer.apply(item(inputs, 0))));
    Map<Integer, Value> together = tryTogether(inputs, tracer);
    if (items.get(0).entrySet().stream()
        .allMatch(
            single ->
                together.containsKey(single.getKey())
                    && repeats(together.get(single.getKey()), single.getValue(), batch))) {
      return targets.stream().map(together::get).toList();
    }
    if (batch > MOST_SINGLY) {
      throw LayerException.size(
          "a model whose layers fix the batch at 1; it takes at most " + MOST_SINGLY + " items");
    }
    for (int i = 1; i < batch; i++) {
      items.add(tracer.apply(item(inputs, i)));
    }
    return targets.stream().map(target -> stack(items, target)).toList();
  }

  private static Map<Integer, Value> tryTogether(
      List<Value> inputs, Function<List<Value>, Map<Integer, Value>> tracer) {
    try {
      return tracer.apply(inputs);
    } catch (LayerException e) {
      return Map.of();
    }
  }

  /** Whether the items lie along axis 0, and the operation does not reach across them. */
  private static boolean repeats(Value together, Value single, int batch) {
    Shape shape = single.shape();
    if (single.isConstant()) {
      return true;
    }
    boolean across = single.operation() instanceof Operation.Softmax softmax && softmax.axis() == 0;
    return !across
        && itemsOf(single) == 1
        && shape.rank() > 0
        && together.shape().equals(shape.with(0, batch));
  }

  private static int itemsOf(Value value) {
    return value.shape().rank() == 0 ? 1 : value.shape().size(0);
  }

  private static List<Value> item(List<Value> inputs, int index) {
    return inputs.stream().map(input -> input.slice(0, index, 1)).toList();
  }

  private static Value stack(List<Map<Integer, Value>> items, int target) {
    List<Value> parts =
        items.stream()
            .map(item -> Objects.requireNonNull(item.get(target)))
            .map(part -> part.reshape(part.shape().raised(Math.max(1, part.shape().rank()))))
            .toList();
    return Value.concat(0, parts).madeBy("joining the batch");
  }
}
