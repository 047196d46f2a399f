package org.oclvision.net.graph;

import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** What a layer computes, as values made from those of its inputs. Called once for every plan. */
public interface Layer {
  List<Value> apply(List<Value> inputs);

  /** A layer with one input and one output. */
  static Layer of(UnaryOperator<Value> function) {
    return of(1, 1, inputs -> function.apply(inputs.get(0)));
  }

  static Layer of(Activation activation) {
    return of(x -> x.activate(activation));
  }

  /** A layer with one output, and with at least {@code fewest} and at most {@code most} inputs. */
  static Layer of(int fewest, int most, Function<List<Value>, Value> function) {
    return inputs -> {
      LayerException.require(
          inputs.size() >= fewest && inputs.size() <= most,
          "it cannot take " + inputs.size() + " inputs");
      return List.of(function.apply(inputs));
    };
  }
}
