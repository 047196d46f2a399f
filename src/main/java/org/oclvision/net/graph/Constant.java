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

  public static Constant scalar(double value) {
    return of(Shape.of(), (float) value);
  }

  /** Floats, from each one's position. */
  public static Constant generate(Shape shape, IntToDoubleFunction element) {
    ConstantBudget.spend(shape, Float.BYTES);
    float[] values = new float[shape.count()];
    for (int i = 0; i < values.length; i++) {
      values[i] = (float) element.applyAsDouble(i);
    }
    return of(shape, values);
  }

  /** Whole numbers, from each one's position. */
  public static Constant generateIntegers(Shape shape, IntToLongFunction element) {
    ConstantBudget.spend(shape, Long.BYTES);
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
    return isWhole()
        ? generateIntegers(target, i -> getLong(source.applyAsInt(i)))
        : generate(target, i -> get(source.applyAsInt(i)));
  }

  /** Joins constants along an axis of the result. */
  static Constant concat(Shape target, int axis, List<Constant> parts) {
    boolean whole = parts.stream().allMatch(Constant::isWhole);
    ConstantBudget.spend(target, whole ? Long.BYTES : Float.BYTES);
    Object joined = whole ? new long[target.count()] : new float[target.count()];
    int rowLength = target.count(axis, target.rank());
    int start = 0;
    for (Constant part : parts) {
      Object source = whole ? part.longs() : part.floats();
      int run = part.shape.count(axis, target.rank());
      for (int from = 0, to = start; from < part.count(); from += run, to += rowLength) {
        System.arraycopy(source, from, joined, to, run);
      }
      start += run;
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
