package org.oclvision.hog;

import java.util.Arrays;
import java.util.List;

/** Puts boxes in the order of {@link Detection#bestFirst}, comparing only those that nearly tie. */
final class BestFirst {
  private BestFirst() {}

  static List<Detection> sorted(List<Detection> boxes) {
    long[] keys = new long[boxes.size()];
    Arrays.setAll(keys, i -> (long) rank(boxes.get(i).score()) << Integer.SIZE | i);
    long[] order = RadixSort.byUpperHalf(keys);
    Detection[] sorted = new Detection[order.length];
    int firstTied = 0;
    for (int i = 0; i < order.length; i++) {
      sorted[i] = boxes.get((int) order[i]);
      if (i + 1 == order.length || (order[i] ^ order[i + 1]) >>> Integer.SIZE != 0) {
        if (i > firstTied) {
          Arrays.sort(sorted, firstTied, i + 1, Detection::bestFirst);
        }
        firstTied = i + 1;
      }
    }
    return Arrays.asList(sorted);
  }

  /** Never rises with the score. Adding zero makes the two zeros one. */
  private static int rank(double score) {
    int bits = Float.floatToIntBits((float) score + 0f);
    return bits < 0 ? bits & Integer.MAX_VALUE : ~bits;
  }
}
