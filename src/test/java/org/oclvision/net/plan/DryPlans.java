package org.oclvision.net.plan;

import java.util.List;
import org.oclvision.OutOfDeviceMemoryException;
import org.oclvision.Schedule;
import org.oclvision.internal.Internals;
import org.oclvision.net.graph.Graph;
import org.oclvision.net.graph.LayerException;
import org.oclvision.net.graph.Shape;
import org.oclvision.net.graph.Value;
import org.oclvision.testing.TestDevices;

/** Plans a model as its first pass would, but builds and launches nothing. */
public final class DryPlans {
  private static final int OPEN_SIZE = 3;

  private DryPlans() {}

  /** Returns quietly where a pass would refuse the input. */
  public static void plan(Graph graph) {
    List<Value> outputs;
    try {
      outputs =
          graph.trace(graph.inputs().stream().map(DryPlans::shapeOf).toList(), graph.outputs());
    } catch (LayerException e) {
      return;
    }
    for (Schedule schedule : List.of(Schedule.CPU, Schedule.GPU)) {
      try {
        new Planner(
            Internals.session(TestDevices.with(schedule)),
            schedule == Schedule.GPU,
            graph.inputs().size(),
            outputs);
      } catch (OutOfDeviceMemoryException e) {
        return;
      }
    }
  }

  private static Shape shapeOf(Graph.Input input) {
    Shape shape =
        Shape.of(
            input.sizes().stream().map(size -> size == Graph.OPEN ? OPEN_SIZE : size).toList());
    // A real input this large would need the memory that it lets a plan's constants take.
    LayerException.require(shape.count() <= 1 << 20, "the input is too large for a small heap");
    return shape;
  }
}
