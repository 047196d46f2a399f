package org.oclvision.net.onnx;

import static org.oclvision.net.graph.LayerException.require;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.oclvision.net.graph.Constant;
import org.oclvision.net.graph.Layer;
import org.oclvision.net.graph.LayerException;
import org.oclvision.net.graph.Operation.Slice;
import org.oclvision.net.graph.Shape;
import org.oclvision.net.graph.Taps;
import org.oclvision.net.graph.Value;

/** ONNX's operators that leave out, repeat or add elements. */
final class SelectingOperators {
  private SelectingOperators() {}

  static Layer slice(Node node) {
    Optional<Constant> namedStarts = node.integers("starts");
    Optional<Constant> namedEnds = node.integers("ends");
    Optional<Constant> namedAxes = node.integers("axes");
    return node.layer(
        5,
        inputs -> {
          Value x = inputs.get(0);
          Constant starts = inputs.required(namedStarts, 1, "starts");
          int count = starts.count();
          Constant ends = Axes.sized(inputs.required(namedEnds, 2, "ends"), count, "ends");
          Constant axes =
              inputs
                  .setting(namedAxes, 3, "axes")
                  .orElse(Constant.generateIntegers(starts.shape(), i -> i));
          Constant steps =
              inputs.constant(4, "steps").orElse(Constant.generateIntegers(starts.shape(), i -> 1));
          List<Integer> order = Axes.named(x.shape(), Axes.sized(axes, count, "axes"));
          for (int i = 0; i < count; i++) {
            long step = Axes.sized(steps, count, "steps").getLong(i);
            x = slice(x, order.get(i), starts.getLong(i), ends.getLong(i), step);
          }
          return x;
        });
  }

  private static Value slice(Value x, int axis, long start, long end, long step) {
    require(step != 0, "its steps cannot be 0");
    int size = x.shape().size(axis);
    int last = step > 0 ? size : size - 1;
    long first = clamp(start < 0 ? start + size : start, 0, last);
    long stop = clamp(end < 0 ? end + size : end, step > 0 ? 0 : -1, last);
    int count = size == 0 ? 0 : (int) Math.max(0, -Math.floorDiv(first - stop, step));
    return x.rearrange(new Slice(axis, (int) first, count, count > 1 ? (int) step : 1));
  }

  private static long clamp(long value, long least, long most) {
    return Math.max(least, Math.min(most, value));
  }

  static Layer split(Node node) {
    long given = node.integer("axis", 0);
    Optional<Constant> named = node.integers("split");
    int parts = node.outputCount();
    require(
        node.integer("num_outputs", parts) == parts, "its num_outputs is not that of its outputs");
    return node.layerOfMany(
        2,
        inputs -> {
          Value x = inputs.get(0);
          int axis = x.shape().axis(given);
          int size = x.shape().size(axis);
          long even = (size + parts - 1L) / parts;
          Constant sizes =
              inputs
                  .setting(named, 1, "split")
                  .orElse(
                      Constant.generateIntegers(
                          Shape.of(parts), i -> Math.min(even, size - i * even)));
          List<Value> slices = new ArrayList<>();
          long first = 0;
          for (long count : Axes.sized(sizes, parts, "split").longs()) {
            slices.add(x.slice(axis, first, count));
            first += count;
          }
          if (first != size) {
            throw LayerException.size("its parts cover " + first + " of " + size + " elements");
          }
          return slices;
        });
  }

  static Layer gather(Node node) {
    long given = node.integer("axis", 0);
    return node.layer(
        2,
        inputs -> {
          Shape shape = inputs.get(0).shape();
          int axis = shape.axis(given);
          Constant indices = inputs.required(1, "indices");
          return inputs
              .get(0)
              .gather(axis, indices.count(), i -> position(shape, axis, indices.getLong(i)))
              .reshape(shape.replace(axis, axis + 1, indices.shape().toLongs()));
        });
  }

  private static int position(Shape shape, int axis, long index) {
    int size = shape.size(axis);
    if (index < -size || index >= size) {
      throw LayerException.size("axis " + axis + " of " + shape + " has no index " + index);
    }
    return Math.floorMod(index, size);
  }

  static Layer tile(Node node) {
    return node.layer(
        2,
        inputs -> {
          Value x = inputs.get(0);
          Constant repeats = Axes.sized(inputs.required(1, "repeats"), x.shape().rank(), "repeats");
          for (int axis = 0; axis < repeats.count(); axis++) {
            int size = x.shape().size(axis);
            if (repeats.getLong(axis) != 1) {
              x = x.gather(axis, Shape.of(size, repeats.getLong(axis)).count(), i -> i % size);
            }
          }
          return x;
        });
  }

  static Layer pad(Node node) {
    String mode = node.choice("mode", "constant", "reflect", "edge", "wrap");
    Optional<Constant> namedPads = node.integers("pads");
    Optional<Constant> namedFill = node.number("value").map(Constant::scalar);
    return node.layer(
        4,
        inputs -> {
          Value x = inputs.get(0);
          List<Integer> axes = Axes.namedOrAll(x.shape(), inputs.constant(3, "axes"));
          Constant pads =
              Axes.sized(inputs.required(namedPads, 1, "pads"), 2 * axes.size(), "pads");
          Map<Integer, Taps> taps = new HashMap<>();
          for (int i = 0; i < axes.size(); i++) {
            int axis = axes.get(i);
            long before = clamp(pads.getLong(i), -Shape.MAX_COUNT, Shape.MAX_COUNT);
            long after = clamp(pads.getLong(axes.size() + i), -Shape.MAX_COUNT, Shape.MAX_COUNT);
            // Negative pads crop.
            x =
                x.slice(
                    axis,
                    Math.max(0, -before),
                    x.shape().size(axis) + Math.min(0, before) + Math.min(0, after));
            int size = x.shape().size(axis);
            int start = (int) Math.max(0, before);
            if (before > 0 || after > 0) {
              long padded = start + size + Math.max(0, after);
              taps.put(axis, Taps.selecting(padded, at -> sourceOf(mode, at - start, size)));
            }
          }
          return x.resample(
              taps, inputs.setting(namedFill, 2, "value").map(it -> it.get(0)).orElse(0f));
        });
  }

  private static int sourceOf(String mode, int position, int size) {
    require(size > 0, "its input is empty");
    return switch (mode) {
      case "edge" -> (int) clamp(position, 0, size - 1);
      case "wrap" -> Math.floorMod(position, size);
      case "reflect" ->
          size - 1 - Math.abs(Math.floorMod(position, Math.max(1, 2 * size - 2)) - (size - 1));
      default -> position >= 0 && position < size ? position : Taps.OUTSIDE;
    };
  }
}
