package org.oclvision.cli.tune;

import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Settings of kernels/tuning.properties that exclude each other. */
record Knob(List<Map<String, Integer>> choices) {
  static Knob of(String name, int... values) {
    return new Knob(Arrays.stream(values).mapToObj(value -> Map.of(name, value)).toList());
  }

  /** For two values that are valid only in some pairs. */
  static Knob ofPairs(String first, String second, int[]... pairs) {
    return new Knob(
        Arrays.stream(pairs).map(pair -> Map.of(first, pair[0], second, pair[1])).toList());
  }

  static int[] pair(int first, int second) {
    return new int[] {first, second};
  }
}
