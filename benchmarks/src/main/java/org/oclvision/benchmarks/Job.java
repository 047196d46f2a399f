package org.oclvision.benchmarks;

import static java.util.Objects.requireNonNull;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.oclvision.tensor.Precision;

/** One operation on particular inputs, as we and the rivals do it. Making one costs nothing. */
final class Job<R> {
  /** Sets our side up. */
  interface Ours<R> {
    Work<R> open(Scope scope, Cell cell);
  }

  /** Judges a result. The reference is the first rival's, and is made only if it is asked for. */
  interface Judge<R> {
    Check check(R found, Supplier<R> reference, Precision precision);
  }

  final Ours<R> ours;
  final Judge<R> judge;
  private final Map<Rival, Function<Scope, Work<R>>> rivals = new EnumMap<>(Rival.class);
  private @Nullable Supplier<LayerList> layers;

  Job(Ours<R> ours, Judge<R> judge) {
    this.ours = ours;
    this.judge = judge;
  }

  /** For work whose result is the verdict. */
  static Job<Check> checkingItself(Ours<Check> ours) {
    return new Job<>(ours, (found, reference, precision) -> found);
  }

  Job<R> beside(Rival rival, Function<Scope, Work<R>> opening) {
    rivals.put(rival, opening);
    return this;
  }

  /** cuDNN runs in another process, from a description. */
  Job<R> besideCudnn(Supplier<LayerList> description) {
    layers = description;
    return this;
  }

  List<Rival> rivals() {
    return Stream.of(Rival.values())
        .filter(rival -> rival.isCudnn() ? layers != null : rivals.containsKey(rival))
        .toList();
  }

  Work<R> open(Scope scope, Rival rival) {
    return requireNonNull(rivals.get(rival)).apply(scope);
  }

  LayerList layers() {
    return requireNonNull(layers).get();
  }
}
