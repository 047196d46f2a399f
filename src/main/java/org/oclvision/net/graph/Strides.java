package org.oclvision.net.graph;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Where the elements of a value lie in a row of numbers.
 *
 * @param steps from one element to the next along each axis
 */
public record Strides(Shape shape, int offset, List<Integer> steps) {
  /** Row-major, without gaps. */
  public static Strides dense(Shape shape, int offset) {
    return dense(shape, offset, IntStream.range(0, shape.rank()).boxed().toList());
  }

  /** Without gaps, with the axes nested in this order. */
  public static Strides dense(Shape shape, int offset, List<Integer> outermostFirst) {
    List<Integer> steps = new ArrayList<>(Collections.nCopies(shape.rank(), 0));
    int step = 1;
    for (int i = shape.rank() - 1; i >= 0; i--) {
      steps.set(outermostFirst.get(i), step);
      step *= shape.size(outermostFirst.get(i));
    }
    return new Strides(shape, offset, steps);
  }

  public int step(int axis) {
    return steps.get(axis);
  }

  /** The axes by falling step. */
  public List<Integer> nesting() {
    return IntStream.range(0, shape.rank())
        .boxed()
        .sorted(Comparator.comparingInt(axis -> -Math.abs(step(axis))))
        .toList();
  }

  /** Where the element is that comes at this position in row-major order. */
  public int locate(int position) {
    int index = offset;
    for (int axis = shape.rank() - 1; axis >= 0; axis--) {
      index += position % shape.size(axis) * step(axis);
      position /= shape.size(axis);
    }
    return index;
  }

  /** Axis i of the result is this one's axis {@code order.get(i)}. */
  public Strides permute(List<Integer> order) {
    return new Strides(
        Shape.of(order.stream().map(shape::size).toList()),
        offset,
        order.stream().map(steps::get).toList());
  }

  /** Every {@code step}th element along an axis. */
  public Strides slice(int axis, int first, int count, int step) {
    List<Integer> sliced = new ArrayList<>(steps);
    sliced.set(axis, step(axis) * step);
    return new Strides(shape.with(axis, count), offset + first * step(axis), sliced);
  }

  /** Repeats the axes of size 1, aligned at the last axis. */
  public Strides broadcast(Shape target) {
    List<Integer> repeated = new ArrayList<>(Collections.nCopies(target.rank() - shape.rank(), 0));
    for (int axis = 0; axis < shape.rank(); axis++) {
      repeated.add(shape.size(axis) == 1 ? 0 : step(axis));
    }
    return new Strides(target, offset, repeated);
  }

  /** The same elements in the same row-major order, unless that takes a copy. */
  public Optional<Strides> reshape(Shape target) {
    List<Integer> reshaped = new ArrayList<>(Collections.nCopies(target.rank(), 0));
    int axis = shape.rank() - 1;
    // A run of evenly spaced elements, from which the target's axes are cut.
    int runLength = 1;
    int runStep = 1;
    for (int next = target.rank() - 1; next >= 0; next--) {
      int size = target.size(next);
      for (; runLength % size != 0; axis--) {
        if (runLength == 1) {
          runStep = step(axis);
        } else if (shape.size(axis) > 1 && step(axis) != runStep * runLength) {
          return Optional.empty();
        }
        runLength *= shape.size(axis);
      }
      reshaped.set(next, runStep);
      runStep *= size;
      runLength /= size;
    }
    return Optional.of(new Strides(target, offset, reshaped));
  }
}
