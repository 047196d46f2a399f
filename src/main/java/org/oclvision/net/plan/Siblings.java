package org.oclvision.net.plan;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.oclvision.net.graph.Operation.Convolve;
import org.oclvision.net.graph.Value;

/** Brings together the convolutions that are alike and ready at the same time. */
final class Siblings {
  /** All their results are alive at once. */
  private static final int MOST = 8;

  private Siblings() {}

  /** The steps of a plan: single values, and lists of ordinary convolutions. */
  static List<List<Value>> steps(List<Value> order) {
    Map<List<Object>, List<Value>> waiting = new HashMap<>();
    for (Value value : order) {
      if (value.operation() instanceof Convolve convolve && convolve.isOrdinary()) {
        waiting.computeIfAbsent(likeness(value, convolve), key -> new ArrayList<>()).add(value);
      }
    }
    Map<Value, List<Value>> families = new HashMap<>();
    waiting.values().forEach(alike -> alike.forEach(value -> families.put(value, alike)));

    Set<Value> done = new HashSet<>();
    List<List<Value>> steps = new ArrayList<>();
    for (Value value : order) {
      if (!done.contains(value)) {
        List<Value> step =
            families.getOrDefault(value, List.of(value)).stream()
                .filter(next -> !done.contains(next) && done.containsAll(next.inputs()))
                .limit(MOST)
                .toList();
        done.addAll(step);
        steps.add(step);
      }
    }
    return steps;
  }

  private static List<Object> likeness(Value value, Convolve convolve) {
    return List.of(
        value.input().shape(),
        value.shape(),
        convolve.rows(),
        convolve.columns(),
        convolve.filter().groups(),
        convolve.residual(),
        convolve.activation().kind(),
        convolve.lateResidual(),
        convolve.pooled());
  }
}
