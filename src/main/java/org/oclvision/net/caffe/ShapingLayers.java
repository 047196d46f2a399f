package org.oclvision.net.caffe;

import static org.oclvision.net.graph.LayerException.require;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.oclvision.net.graph.Layer;
import org.oclvision.net.graph.Shape;
import org.oclvision.net.graph.Value;
import org.oclvision.net.schema.Prototxt;

/** Caffe's layers that only move elements. */
final class ShapingLayers {
  private ShapingLayers() {}

  static Layer concat(Source source) {
    Prototxt.Concat given = source.settings().getConcatParam();
    int axis = given.hasConcatDim() ? given.getConcatDim() : given.getAxis();
    return inputs -> List.of(Value.concat(axis, inputs));
  }

  static Layer split(Source source) {
    require(source.settings().getBottomCount() == 1, "it takes one bottom");
    return inputs -> Collections.nCopies(source.settings().getTopCount(), inputs.get(0));
  }

  static Layer slice(Source source) {
    Prototxt.Slice given = source.settings().getSliceParam();
    int parts = source.settings().getTopCount();
    require(source.settings().getBottomCount() == 1, "it takes one bottom");
    require(
        given.getSlicePointCount() == 0 || given.getSlicePointCount() == parts - 1,
        "it needs one slice_point fewer than it has tops");
    return inputs -> {
      Value x = inputs.get(0);
      int axis = x.shape().axis(given.hasSliceDim() ? given.getSliceDim() : given.getAxis());
      int size = x.shape().size(axis);
      boolean evenly = given.getSlicePointCount() == 0;
      require(!evenly || size % parts == 0, size + " does not divide into " + parts + " parts");
      List<Value> slices = new ArrayList<>();
      for (int part = 0, first = 0; part < parts; part++) {
        int end =
            evenly || part == parts - 1
                ? (int) ((part + 1L) * size / parts)
                : given.getSlicePoint(part);
        slices.add(x.slice(axis, first, (long) end - first));
        first = end;
      }
      return slices;
    };
  }

  static Layer crop(Source source) {
    Prototxt.Crop given = source.settings().getCropParam();
    return Layer.of(
        2,
        2,
        inputs -> {
          Value x = inputs.get(0);
          Shape model = inputs.get(1).shape();
          int first = x.shape().axis(given.getAxis());
          int offsets = given.getOffsetCount();
          require(model.rank() == x.shape().rank(), "its bottoms have different numbers of axes");
          require(
              offsets <= 1 || offsets == model.rank() - first,
              "it needs one offset, or one for each axis that it crops");
          for (int axis = first; axis < model.rank(); axis++) {
            int offset = offsets == 0 ? 0 : given.getOffset((axis - first) % offsets);
            x = x.slice(axis, offset, model.size(axis));
          }
          return x;
        });
  }

  static Layer flatten(Source source) {
    Prototxt.Flatten given = source.settings().getFlattenParam();
    return Layer.of(
        x -> {
          Shape shape = x.shape();
          int first = shape.axis(given.getAxis());
          int end = shape.axis(given.getEndAxis()) + 1;
          require(first < end, "its end_axis comes before its axis");
          return x.reshape(shape.replace(first, end, shape.count(first, end)));
        });
  }

  /** A size of 0 keeps the input's. */
  static Layer reshape(Source source) {
    Prototxt.Reshape given = source.settings().getReshapeParam();
    return Layer.of(
        x -> {
          Shape shape = x.shape();
          int first = given.getAxis() < 0 ? given.getAxis() + shape.rank() + 1 : given.getAxis();
          int axes = given.getNumAxes() == -1 ? shape.rank() - first : given.getNumAxes();
          require(
              first >= 0 && axes >= 0 && axes <= shape.rank() - first,
              "its axis and num_axes do not fit " + shape);
          List<Number> sizes = new ArrayList<>(shape.range(0, first).toList());
          for (long size : given.getShape().getDimList()) {
            sizes.add(size == 0 ? shape.size(shape.axis(sizes.size())) : size);
          }
          sizes.addAll(shape.range(first + axes, shape.rank()).toList());
          return x.reshapeInferring(sizes.stream().mapToLong(Number::longValue).toArray());
        });
  }

  /** The axes that are not named follow in their old order. */
  static Layer permute(Source source) {
    List<Integer> named = source.settings().getPermuteParam().getOrderList();
    return Layer.of(
        x -> {
          List<Integer> order = new ArrayList<>(named.stream().map(x.shape()::axis).toList());
          IntStream.range(0, x.shape().rank())
              .filter(axis -> !named.contains(axis))
              .forEach(order::add);
          return x.permute(order);
        });
  }

  static Layer shuffleChannel(Source source) {
    int groups = source.settings().getShuffleChannelParam().getGroup();
    require(groups > 0, "its group must be positive");
    return Layer.of(
        x -> {
          Shape shape = x.requireImage().shape();
          return x.reshape(shape.replace(1, 2, groups, shape.size(1) / groups))
              .permute(List.of(0, 2, 1, 3, 4))
              .reshape(shape);
        });
  }
}
