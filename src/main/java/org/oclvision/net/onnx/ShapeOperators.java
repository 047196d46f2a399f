package org.oclvision.net.onnx;

import static org.oclvision.net.graph.LayerException.require;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.oclvision.net.graph.Constant;
import org.oclvision.net.graph.Layer;
import org.oclvision.net.graph.Operation.Broadcast;
import org.oclvision.net.graph.Shape;
import org.oclvision.net.graph.Value;

/** ONNX's operators that keep every element and change the shape. */
final class ShapeOperators {
  private ShapeOperators() {}

  static Layer concat(Node node) {
    Optional<Long> axis = node.integer("axis");
    require(axis.isPresent(), "it needs an axis");
    return node.layer(Integer.MAX_VALUE, inputs -> Value.concat(axis.orElseThrow(), inputs.all()));
  }

  static Layer reshape(Node node) {
    boolean zeroCopies = !node.flag("allowzero", false);
    return node.layer(
        2,
        inputs -> {
          Shape shape = inputs.get(0).shape();
          long[] sizes = Axes.few(inputs.required(1, "shape")).longs().clone();
          for (int axis = 0; axis < sizes.length; axis++) {
            if (zeroCopies && sizes[axis] == 0) {
              sizes[axis] = shape.size(shape.axis(axis));
            }
          }
          return inputs.get(0).reshapeInferring(sizes);
        });
  }

  static Layer flatten(Node node) {
    long given = node.integer("axis", 1);
    return Layer.of(
        x -> {
          Shape shape = x.shape();
          int axis = given == shape.rank() ? shape.rank() : shape.axis(given);
          return x.reshape(Shape.of(shape.count(0, axis), shape.count(axis, shape.rank())));
        });
  }

  static Layer squeeze(Node node) {
    Optional<Constant> named = node.integers("axes");
    return node.layer(
        2,
        inputs -> {
          Shape shape = inputs.get(0).shape();
          Optional<Constant> given = inputs.setting(named, 1, "axes");
          List<Integer> axes =
              Axes.namedOrAll(shape, given).stream()
                  .filter(axis -> given.isPresent() || shape.size(axis) == 1)
                  .toList();
          return inputs.get(0).reshape(Axes.without(shape, axes));
        });
  }

  static Layer unsqueeze(Node node) {
    Optional<Constant> named = node.integers("axes");
    return node.layer(
        2,
        inputs -> {
          Shape shape = inputs.get(0).shape();
          Constant given = Axes.few(inputs.required(named, 1, "axes"));
          List<Integer> axes = Axes.named(shape.raised(shape.rank() + given.count()), given);
          for (int axis : axes.stream().sorted().toList()) {
            shape = shape.replace(axis, axis, 1);
          }
          return inputs.get(0).reshape(shape);
        });
  }

  static Layer transpose(Node node) {
    Optional<Constant> named = node.integers("perm");
    return Layer.of(
        x -> {
          List<Integer> order = new ArrayList<>(Axes.namedOrAll(x.shape(), named));
          if (named.isEmpty()) {
            Collections.reverse(order);
          }
          return x.permute(order);
        });
  }

  static Layer expand(Node node) {
    return node.layer(
        2,
        inputs -> {
          Value x = inputs.get(0);
          Shape wanted = Shape.of(inputs.required(1, "shape").longs());
          return x.rearrange(new Broadcast(Shape.broadcast(x.shape(), wanted)));
        });
  }

  static Layer depthToSpace(Node node) {
    long block = node.integer("blocksize", 0);
    require(block > 0 && block <= Short.MAX_VALUE, "its blocksize must be positive");
    boolean channelsLast = node.choice("mode", "DCR", "CRD").equals("DCR");
    return Layer.of(
        x -> {
          Shape shape = x.requireImage().shape();
          long channels = shape.size(1) / (block * block);
          Value blocks =
              channelsLast
                  ? x.reshape(shape.replace(1, 2, block, block, channels))
                      .permute(List.of(0, 3, 4, 1, 5, 2))
                  : x.reshape(shape.replace(1, 2, channels, block, block))
                      .permute(List.of(0, 1, 4, 2, 5, 3));
          return blocks.reshape(
              shape.replace(1, 4, channels, shape.size(2) * block, shape.size(3) * block));
        });
  }
}
