package org.oclvision.net.onnx;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.oclvision.net.graph.Constant;
import org.oclvision.net.graph.LayerException;
import org.oclvision.net.graph.Value;

/** A node's inputs by position. One with an empty name is absent. */
final class Inputs {
  private final List<Optional<Value>> byPosition = new ArrayList<>();

  Inputs(List<String> names, List<Value> present) {
    Iterator<Value> next = present.iterator();
    names.forEach(
        name -> byPosition.add(name.isEmpty() ? Optional.empty() : Optional.of(next.next())));
  }

  Value get(int position) {
    return optional(position)
        .orElseThrow(() -> LayerException.definition("it lacks input " + (position + 1)));
  }

  Optional<Value> optional(int position) {
    return position < byPosition.size() ? byPosition.get(position) : Optional.empty();
  }

  /** At least one. */
  List<Value> all() {
    List<Value> all = new ArrayList<>();
    do {
      all.add(get(all.size()));
    } while (all.size() < byPosition.size());
    return all;
  }

  /** An empty tensor counts as absent. */
  Optional<Constant> constant(int position, String name) {
    return optional(position)
        .map(value -> value.constant("its " + name))
        .filter(it -> it.count() > 0);
  }

  /** A setting that older opsets give as an attribute, and newer ones as an input. */
  Optional<Constant> setting(Optional<Constant> attribute, int position, String name) {
    return attribute.or(() -> constant(position, name));
  }

  Constant required(Optional<Constant> attribute, int position, String name) {
    return attribute.orElseGet(() -> get(position).constant("its " + name));
  }

  Constant required(int position, String name) {
    return required(Optional.empty(), position, name);
  }
}
