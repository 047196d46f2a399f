package org.oclvision.net.plan;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.oclvision.net.graph.Activation;
import org.oclvision.net.graph.Affine;
import org.oclvision.net.graph.Filter;
import org.oclvision.net.graph.Formula;
import org.oclvision.net.graph.Operation;
import org.oclvision.net.graph.Operation.Combine;
import org.oclvision.net.graph.Operation.Convolve;
import org.oclvision.net.graph.Operation.Pointwise;
import org.oclvision.net.graph.Operation.Pool;
import org.oclvision.net.graph.Shape;
import org.oclvision.net.graph.Value;
import org.oclvision.net.graph.Window;

/**
 * Merges scales, activations, sums and poolings into the operation before them, if nothing else
 * reads it.
 */
public final class Fusion {
  private static final Window PAIRS = new Window(2, 2, 1, 0, 0);
  private static final Pool HALVING = new Pool(PAIRS, PAIRS, Pool.Kind.MAXIMUM);

  private Fusion() {}

  /**
   * Values that equal these, and take fewer operations.
   *
   * @param tiled whether convolutions run in tiles, which can pool and want many input channels
   */
  public static List<Value> fuse(List<Value> outputs, boolean tiled) {
    Dataflow flow = Dataflow.of(outputs);
    Map<Value, Value> fused = new HashMap<>();
    for (Value value : flow.order()) {
      List<Value> inputs = value.inputs().stream().map(fused::get).toList();
      Value merged = null;
      for (int i = inputs.size() - 1; i >= 0 && merged == null; i--) {
        if (flow.readers().getOrDefault(value.inputs().get(i), 0) == 1) {
          merged =
              tiled && value.operation().equals(HALVING)
                  ? pooled(inputs.get(i), value.shape())
                  : merge(inputs.get(i), value.operation(), inputs.get(inputs.size() - 1 - i));
        }
      }
      if (merged == null) {
        Value alone = changed(value, value.operation(), inputs);
        merged = tiled ? Stems.folded(alone) : alone;
      }
      fused.put(value, merged);
    }
    return outputs.stream().map(fused::get).toList();
  }

  /** Not where a window overhangs the convolution's result. */
  private static @Nullable Value pooled(Value before, Shape halved) {
    return before.operation() instanceof Convolve convolve
            && convolve.isOrdinary()
            && before.inputs().size() == 1
            && !convolve.pooled()
            && 2 * halved.size(2) <= before.shape().size(2)
            && 2 * halved.size(3) <= before.shape().size(3)
        ? new Value(halved, convolve.thenPooled(), before.inputs()).madeBy(before.layer())
        : null;
  }

  /** {@code other} is the other operand of an operation that has two. */
  private static @Nullable Value merge(Value before, Operation next, Value other) {
    if (before.operation() instanceof Convolve convolve && convolve.pooled()) {
      return null;
    }
    if (next instanceof Pointwise pointwise) {
      Operation both = followedBy(before.operation(), pointwise);
      return both == null ? null : changed(before, both, before.inputs());
    }
    if (next instanceof Combine sum
        && sum.formula() == Formula.ADD
        && other.shape().equals(before.shape())
        && before.operation() instanceof Convolve convolve
        && convolve.isOrdinary()
        && !convolve.lateResidual()) {
      boolean late = convolve.residual() || !convolve.activation().isNone();
      List<Value> inputs = new ArrayList<>(before.inputs());
      inputs.add(other);
      return changed(
          before,
          convolve.with(
              convolve.filter(), convolve.residual() || !late, convolve.activation(), late),
          inputs);
    }
    return null;
  }

  private static @Nullable Operation followedBy(Operation before, Pointwise next) {
    Affine affine = next.affine();
    Activation activation = next.activation();
    if (before instanceof Convolve convolve
        && convolve.activation().isNone()
        && !convolve.lateResidual()
        && (affine == null || !convolve.residual())) {
      Filter filter = affine == null ? convolve.filter() : convolve.filter().followedBy(affine);
      return convolve.with(filter, convolve.residual(), activation, false);
    }
    if (before instanceof Pointwise first && first.activation().isNone()) {
      Affine earlier = first.affine();
      if (earlier == null || affine == null) {
        return new Pointwise(affine == null ? earlier : affine, activation);
      }
      return new Pointwise(earlier.followedBy(affine), activation);
    }
    if (before instanceof Combine combine
        && combine.activation().isNone()
        && affine == null
        && activation.slopes() == null) {
      return new Combine(combine.formula(), activation);
    }
    return null;
  }

  private static Value changed(Value value, Operation operation, List<Value> inputs) {
    return new Value(value.shape(), operation, inputs).madeBy(value.layer());
  }
}
