package org.oclvision.net.graph;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The sizes of a value's axes, outermost first. Immutable. */
public final class Shape {
  /** As in kernels/net/view.h. */
  public static final int MAX_RANK = 8;

  public static final int MAX_COUNT = 500_000_000;

  private final int[] sizes;
  private final int count;

  private Shape(int[] sizes) {
    this.sizes = sizes;
    this.count = count(0, sizes.length);
  }

  /** Checks the limits. */
  public static Shape of(long... sizes) {
    requireRank(sizes.length);
    int[] checked = new int[sizes.length];
    double count = 1;
    for (int axis = 0; axis < sizes.length; axis++) {
      long size = sizes[axis];
      count *= (double) Math.max(size, 1);
      if (size < 0 || count > MAX_COUNT) {
        throw LayerException.size(
            "a value has 1 to " + MAX_COUNT + " elements, unlike " + Arrays.toString(sizes));
      }
      checked[axis] = (int) size;
    }
    return new Shape(checked);
  }

  public static Shape of(List<? extends Number> sizes) {
    return of(sizes.stream().mapToLong(Number::longValue).toArray());
  }

  public static void requireRank(int rank) {
    LayerException.require(rank <= MAX_RANK, "a value has at most " + MAX_RANK + " axes");
  }

  /** What two shapes become when each axis of size 1 is repeated, aligned at the last axis. */
  public static Shape broadcast(Shape first, Shape second) {
    int rank = Math.max(first.rank(), second.rank());
    long[] sizes = first.raised(rank).toLongs();
    long[] others = second.raised(rank).toLongs();
    for (int axis = 0; axis < rank; axis++) {
      if (sizes[axis] == 1) {
        sizes[axis] = others[axis];
      } else if (others[axis] != 1 && others[axis] != sizes[axis]) {
        throw LayerException.size("the shapes " + first + " and " + second + " do not match");
      }
    }
    return of(sizes);
  }

  public int rank() {
    return sizes.length;
  }

  public int size(int axis) {
    return sizes[axis];
  }

  public int count() {
    return count;
  }

  /** The product of the axes from {@code first} up to, but without, {@code end}. */
  public int count(int first, int end) {
    int product = 1;
    for (int axis = first; axis < end; axis++) {
      product *= sizes[axis];
    }
    return product;
  }

  /** Checks an axis, which counts from the end if it is negative. */
  public int axis(long axis) {
    if (axis < -rank() || axis >= rank()) {
      throw LayerException.definition("a value of " + this + " has no axis " + axis);
    }
    return (int) (axis < 0 ? axis + rank() : axis);
  }

  public Shape with(int axis, long size) {
    return replace(axis, axis + 1, size);
  }

  /** Puts other sizes in place of the axes from {@code first} up to {@code end}. */
  public Shape replace(int first, int end, long... replacement) {
    long[] all = Arrays.copyOf(toLongs(), rank() - (end - first) + replacement.length);
    System.arraycopy(replacement, 0, all, first, replacement.length);
    System.arraycopy(toLongs(), end, all, first + replacement.length, rank() - end);
    return of(all);
  }

  public Shape range(int first, int end) {
    return new Shape(Arrays.copyOfRange(sizes, first, end));
  }

  /** With axes of size 1 in front, up to this rank. */
  public Shape raised(int rank) {
    return replace(0, 0, ones(rank - rank()));
  }

  /** With axes of size 1 behind, up to this rank. */
  public Shape extended(int rank) {
    return replace(rank(), rank(), ones(rank - rank()));
  }

  /** A copy. */
  public long[] toLongs() {
    long[] longs = new long[rank()];
    Arrays.setAll(longs, this::size);
    return longs;
  }

  public List<Integer> toList() {
    return Arrays.stream(sizes).boxed().toList();
  }

  private static long[] ones(int count) {
    long[] ones = new long[Math.max(count, 0)];
    Arrays.fill(ones, 1);
    return ones;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Shape that && Arrays.equals(sizes, that.sizes);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(sizes);
  }

  @Override
  public String toString() {
    return rank() == 0
        ? "one number"
        : Arrays.stream(sizes).mapToObj(Integer::toString).collect(Collectors.joining("x"));
  }
}
