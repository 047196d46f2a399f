package org.oclvision.hog;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;

/** Puts boxes in the order of {@link Detection#bestFirst}, comparing only those that nearly tie. */
final class BestFirst {
  private BestFirst() {}

  static List<Detection> sorted(List<Detection> boxes) {
    return Arrays.stream(order(boxes.size(), i -> boxes.get(i).score(), boxes::get))
        .mapToObj(boxes::get)
        .toList();
  }

  /** The hits' indices. */
  static int[] order(List<Hit> hits) {
    return order(hits.size(), i -> hits.get(i).score(), i -> hits.get(i).standingFor(1));
  }

  private static int[] order(int count, IntToDoubleFunction score, IntFunction<Detection> box) {
    long[] unsorted = new long[count];
    Arrays.setAll(unsorted, i -> (long) rank(score.applyAsDouble(i)) << Integer.SIZE | i);
    long[] keys = RadixSort.byUpperHalf(unsorted);
    Comparator<Integer> exactly = Comparator.comparing(box::apply, Detection::bestFirst);
    int[] order = new int[count];
    for (int first = 0, end; first < count; first = end) {
      order[first] = (int) keys[first];
      for (end = first + 1; end < count && (keys[first] ^ keys[end]) >>> Integer.SIZE == 0; end++) {
        order[end] = (int) keys[end];
      }
      if (end - first > 1) {
        sort(order, first, end, exactly);
      }
    }
    return order;
  }

  private static void sort(int[] indices, int first, int end, Comparator<Integer> comparator) {
    Integer[] boxed = new Integer[end - first];
    Arrays.setAll(boxed, i -> indices[first + i]);
    Arrays.sort(boxed, comparator);
    for (int i = first; i < end; i++) {
      indices[i] = boxed[i - first];
    }
  }

  /** Never rises with the score. Adding zero makes the two zeros one. */
  private static int rank(double score) {
    int bits = Float.floatToIntBits((float) score + 0f);
    return bits < 0 ? bits & Integer.MAX_VALUE : ~bits;
  }
}
