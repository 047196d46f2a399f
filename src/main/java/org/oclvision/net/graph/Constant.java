package org.oclvision.net.graph;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Floats or whole numbers that are known before the network runs, in row-major order. Equal
 * contents make equal constants. Arrays are shared, not copied, so nobody may change them.
 */
public final class Constant implements Operation {
  private static final int HASHED_ELEMENTS = 16;

  /** A few bytes of a file must not be able to fill the heap. */
  private static final int MAX_COMPUTED = 1 << 25;

  private final Shape shape;
  private final float @Nullable [] floats;
  private final long @Nullable [] integers;

  private Constant(Shape shape, float @Nullable [] floats, long @Nullable [] integers, int count) {
    if (count != shape.count()) {
      throw LayerException.weights("a tensor of " + shape + " holds " + count + " numbers");
    }
    this.shape = shape;
    this.floats = floats;
    this.integers = integers;
  }

  public static Constant of(Shape shape, float... values) {
    return new Constant(shape, values, null, values.length);
  }

  public static Constant ofIntegers(Shape shape, long... values) {
    return new Constant(shape, null, values, values.length);
  }

  /** Checks the shape of a constant that is about to be computed from so many elements. */
  public static Shape computable(Shape shape, int sourceCount) {
    if (shape.count() > Math.max(sourceCount, MAX_COMPUTED)) {
      throw LayerException.size(
          "it would make a constant of "
              + shape
              + ", and the limit is "
              + MAX_COMPUTED
              + " elements");
    }
    return shape;
  }

  public static Constant scalar(double value) {
    return of(Shape.of(), (float) value);
  }

  /** Floats, from each one's position. */
  public static Constant generate(Shape shape, IntToDoubleFunction element) {
    float[] values = new float[shape.count()];
    for (int i = 0; i < values.length; i++) {
      values[i] = (float) element.applyAsDouble(i);
    }
    return of(shape, values);
  }

  /** Whole numbers, from each one's position. */
  public static Constant generateIntegers(Shape shape, IntToLongFunction element) {
    long[] values = new long[shape.count()];
    Arrays.setAll(values, element);
    return ofIntegers(shape, values);
  }

  public Shape shape() {
    return shape;
  }

  public int count() {
    return shape.count();
  }

  public boolean isWhole() {
    return integers != null;
  }

  public float get(int position) {
    return floats != null ? floats[position] : (float) getLong(position);
  }

  /** A single number stands for every channel. */
  public float forChannel(int channel) {
    return get(count() == 1 ? 0 : channel);
  }

  public long getLong(int position) {
    return integers != null ? integers[position] : (long) get(position);
  }

  public float[] floats() {
    return floats != null ? floats : generate(shape, this::get).floats();
  }

  public long[] longs() {
    return integers != null ? integers : generateIntegers(shape, this::getLong).longs();
  }

  public Constant reshape(Shape target) {
    return new Constant(target, floats, integers, count());
  }

  /** {@code source} maps each position of the result to one of this constant. */
  public Constant take(Shape target, IntUnaryOperator source) {
    computable(target, count());
    return isWhole()
        ? generateIntegers(target, i -> getLong(source.applyAsInt(i)))
        : generate(target, i -> get(source.applyAsInt(i)));
  }

  /** Joins constants along an axis of the result. */
  static Constant concat(Shape target, int axis, List<Constant> parts) {
    computable(target, 0);
    boolean whole = parts.stream().allMatch(Constant::isWhole);
    Object joined = whole ? new long[target.count()] : new float[target.count()];
    int next = 0;
    for (int outer = 0; outer < target.count(0, axis); outer++) {
      for (Constant part : parts) {
        int run = part.shape.count(axis, target.rank());
        System.arraycopy(whole ? part.longs() : part.floats(), outer * run, joined, next, run);
        next += run;
      }
    }
    return whole ? ofIntegers(target, (long[]) joined) : of(target, (float[]) joined);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Constant that
        && shape.equals(that.shape)
        && Arrays.equals(floats, that.floats)
        && Arrays.equals(integers, that.integers);
  }

  @Override
  public int hashCode() {
    int hash = Objects.hash(shape);
    for (int i = 0; i < count(); i += 1 + count() / HASHED_ELEMENTS) {
      hash = 31 * hash + Float.hashCode(get(i));
    }
    return hash;
  }
}
