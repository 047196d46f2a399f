package org.oclvision.net.onnx;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.oclvision.net.graph.Constant;
import org.oclvision.net.graph.LayerException;
import org.oclvision.net.graph.Shape;

/** Lists of axes, as operators give them. */
final class Axes {
  private Axes() {}

  static List<Integer> named(Shape shape, Constant names) {
    List<Integer> axes = Arrays.stream(few(names).longs()).mapToObj(shape::axis).toList();
    LayerException.require(
        axes.stream().distinct().count() == axes.size(), "it names an axis twice");
    return axes;
  }

  static List<Integer> namedOrAll(Shape shape, Optional<Constant> names) {
    return names.map(it -> named(shape, it)).orElseGet(() -> first(shape.rank()));
  }

  static List<Integer> first(int count) {
    return IntStream.range(0, count).boxed().toList();
  }

  static Shape without(Shape shape, List<Integer> axes) {
    return Shape.of(
        first(shape.rank()).stream()
            .filter(axis -> !axes.contains(axis))
            .map(shape::size)
            .toList());
  }

  /** Checks a setting that has at most one number for each axis, before it is copied. */
  static Constant few(Constant setting) {
    Shape.requireRank(setting.count());
    return setting;
  }

  /** Checks that a setting has so many numbers. */
  static Constant sized(Constant setting, int count, String name) {
    LayerException.require(
        setting.count() == count,
        "its " + name + " must have " + count + " numbers, not " + setting.count());
    return setting;
  }
}
