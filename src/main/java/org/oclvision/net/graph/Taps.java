package org.oclvision.net.graph;

import java.util.function.DoubleUnaryOperator;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;

/**
 * Makes each position along an axis a weighted sum of old positions. Padding, gathering, resizing
 * and sliding sums are all this.
 *
 * @param sources [positions, taps]; {@link #OUTSIDE} reads the operation's fill value
 * @param weights of the same shape
 */
public record Taps(Constant sources, Constant weights) {
  public static final int OUTSIDE = -1;

  /** Each position is one old one. */
  public static Taps selecting(long positions, IntUnaryOperator source) {
    Shape shape = Shape.of(positions, 1);
    return new Taps(
        Constant.generateIntegers(shape, source::applyAsInt), Constant.generate(shape, i -> 1));
  }

  /** Sums over a window that starts {@code before} positions early, and is empty outside. */
  public static Taps summing(int size, int window, int before) {
    int taps = Math.min(window, size);
    Shape shape = Shape.of(size, taps);
    IntUnaryOperator source =
        i -> {
          long start = (long) (i / taps) - before;
          long at = Math.max(start, 0) + i % taps;
          return at < Math.min(size, start + window) ? (int) at : OUTSIDE;
        };
    return new Taps(
        Constant.generateIntegers(shape, source::applyAsInt), Constant.generate(shape, i -> 1));
  }

  /** Interpolates between the two positions around each old coordinate. Edges repeat. */
  public static Taps linear(int size, long positions, IntToDoubleFunction coordinate) {
    return interpolating(size, Shape.of(positions, 2), coordinate, distance -> 1 - distance);
  }

  /** Like {@link #linear}, with Keys's cubic of the parameter {@code a}. */
  public static Taps cubic(int size, long positions, IntToDoubleFunction coordinate, double a) {
    return interpolating(
        size,
        Shape.of(positions, 4),
        coordinate,
        d -> d <= 1 ? ((a + 2) * d - (a + 3)) * d * d + 1 : a * (((d - 5) * d + 8) * d - 4));
  }

  private static Taps interpolating(
      int size, Shape shape, IntToDoubleFunction coordinate, DoubleUnaryOperator weight) {
    int taps = shape.size(1);
    IntToLongFunction source =
        i -> (long) Math.floor(coordinate.applyAsDouble(i / taps)) + i % taps - (taps / 2 - 1);
    return new Taps(
        Constant.generateIntegers(
            shape, i -> Math.max(0, Math.min(size - 1, source.applyAsLong(i)))),
        Constant.generate(
            shape,
            i ->
                weight.applyAsDouble(
                    Math.abs(
                        coordinate.applyAsDouble(i / taps) - (double) source.applyAsLong(i)))));
  }

  /** The first and last old coordinates fall on the first and last positions. */
  public static IntToDoubleFunction aligningCorners(int size, long positions) {
    return i -> positions == 1 ? 0 : i * (size - 1.0) / (double) (positions - 1);
  }

  public int positions() {
    return sources.shape().size(0);
  }

  public int count() {
    return sources.shape().size(1);
  }
}
