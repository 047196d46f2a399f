package org.oclvision.net.plan;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.oclvision.net.graph.Value;

/**
 * All the values that some outputs need.
 *
 * @param order each comes after its inputs
 * @param readers how often each is an input or an output
 */
record Dataflow(List<Value> order, Map<Value, Integer> readers) {
  private record Visit(Value value, Iterator<Value> inputs) {}

  /** Depth first, without recursion, since networks may be thousands of layers deep. */
  static Dataflow of(List<Value> outputs) {
    Dataflow flow = new Dataflow(new ArrayList<>(), new HashMap<>());
    Deque<Visit> path = new ArrayDeque<>();
    for (Value output : outputs) {
      flow.read(output, path);
      while (!path.isEmpty()) {
        if (path.element().inputs.hasNext()) {
          flow.read(path.element().inputs.next(), path);
        } else {
          flow.order.add(path.pop().value);
        }
      }
    }
    return flow;
  }

  private void read(Value value, Deque<Visit> path) {
    if (readers.merge(value, 1, Integer::sum) == 1) {
      path.push(new Visit(value, value.inputs().iterator()));
    }
  }
}
