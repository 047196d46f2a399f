package org.oclvision.net.plan;

import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.oclvision.internal.Call;
import org.oclvision.internal.ResourceCache;
import org.oclvision.internal.Session;
import org.oclvision.net.Network;
import org.oclvision.net.graph.Graph;
import org.oclvision.net.graph.LayerException;
import org.oclvision.net.graph.Shape;
import org.oclvision.net.graph.Value;
import org.oclvision.net.launch.Linker;

/** What stands behind a {@link Network}: its graph, and its most recent plans. Thread-safe. */
public final class Engine implements AutoCloseable {
  private static final int PLANS_KEPT = 16;

  private static volatile @Nullable Function<Network, Engine> engines;

  private record Request(List<Shape> inputs, List<String> outputs) {}

  private final Session session;
  private final Graph graph;
  private final boolean half;
  private final Linker linker;
  private final ResourceCache<Request, Plan> plans = new ResourceCache<>("network", PLANS_KEPT);
  private boolean mayHaveUnusedConstants;

  /** With {@code half}, images are kept as halves. */
  public Engine(Session session, Graph graph, boolean half) {
    this.session = session;
    this.graph = graph;
    this.half = half;
    this.linker = new Linker(session);
  }

  public static void expose(Function<Network, Engine> accessor) {
    engines = accessor;
  }

  /** Lets another feature run the network inside a call of its own. */
  public static Engine of(Network network) {
    return Objects.requireNonNull(engines).apply(network);
  }

  public Session session() {
    return session;
  }

  public Graph graph() {
    return graph;
  }

  /**
   * The shapes of some blobs, without touching the device.
   *
   * @param inputs in the graph's order
   * @throws IllegalArgumentException if the inputs do not fit, or a name is unknown
   */
  public List<Shape> outputShapes(List<Shape> inputs, List<String> outputs) {
    return trace(inputs, outputs).stream().map(Value::shape).toList();
  }

  /** A plan that is usable until the call ends. It takes what {@link #outputShapes} does. */
  public synchronized Plan plan(Call call, List<Shape> inputs, List<String> outputs) {
    try {
      Request request = new Request(List.copyOf(inputs), List.copyOf(outputs));
      return plans.get(call, request, () -> create(call, request));
    } finally {
      if (mayHaveUnusedConstants) {
        mayHaveUnusedConstants = false;
        linker.keepOnly(plans.entries().stream().map(Plan::linked).toList());
      }
    }
  }

  private Plan create(Call call, Request request) {
    mayHaveUnusedConstants = true;
    List<Value> outputs = trace(request.inputs, request.outputs);
    Planner planner = new Planner(session, half, request.inputs.size(), outputs);
    session.requireAllocatable(planner.arenaBytes(), "the network's working memory");
    return new Plan(
        linker.link(call, planner.launches()),
        planner.arenaBytes(),
        outputs.stream().map(Value::shape).toList());
  }

  private List<Value> trace(List<Shape> inputs, List<String> outputs) {
    try {
      return graph.trace(inputs, outputs);
    } catch (LayerException e) {
      String shapes = inputs.stream().map(Shape::toString).collect(Collectors.joining(" and "));
      throw new IllegalArgumentException(
          "an input of " + shapes + " does not fit " + e.problem(), e);
    }
  }

  @Override
  public void close() {
    // Not under the lock: this waits for calls in flight, which may be about to ask for a plan.
    plans.close();
    synchronized (this) {
      linker.keepOnly(List.of());
    }
  }
}
