package org.oclvision.net.plan;

import java.util.List;
import java.util.stream.Collectors;
import org.oclvision.internal.Session;
import org.oclvision.net.convolution.Convolutions;
import org.oclvision.net.graph.Detection;
import org.oclvision.net.graph.Operation;
import org.oclvision.net.graph.Value;
import org.oclvision.net.launch.Buffer;
import org.oclvision.net.launch.Launches;

/** Walks once through a network's values, giving each its memory and its launches. */
final class Planner {
  private final Arena arena = new Arena();
  private final Launches launches;
  private final Storage storage;

  /** Plans for these outputs of a network with so many inputs. */
  Planner(Session session, boolean half, int inputs, List<Value> traced) {
    launches = new Launches(session, half, bytes -> arena.allocate(bytes).offset);
    storage = new Storage(arena, launches);
    List<Value> outputs = Fusion.fuse(traced, Convolutions.runInTiles(launches));
    Dataflow flow = Dataflow.of(outputs);
    for (List<Value> step : Siblings.steps(flow.order())) {
      launches.startStage(step.stream().map(Value::layer).collect(Collectors.joining(" + ")));
      compute(step);
      for (int i = 0; i < outputs.size(); i++) {
        Value output = outputs.get(i);
        if (step.contains(output)) {
          launches.startStage("output conversion");
          storage.copyTo(output, View.dense(new Buffer.PerRun(1 + inputs + i), output.shape()));
          countRead(flow, output);
        }
      }
      step.forEach(value -> value.inputs().forEach(input -> countRead(flow, input)));
      arena.endStep();
    }
  }

  Launches launches() {
    return launches;
  }

  int arenaBytes() {
    return arena.size();
  }

  private void countRead(Dataflow flow, Value value) {
    if (flow.readers().merge(value, -1, Integer::sum) == 0) {
      storage.forget(value);
    }
  }

  private void compute(List<Value> step) {
    Value value = step.get(0);
    Operation operation = value.operation();
    WindowLayers windows = new WindowLayers(storage, launches);
    ElementLayers elements = new ElementLayers(storage, launches);
    AxisLayers axes = new AxisLayers(storage, launches);
    ShapeLayers shapes = new ShapeLayers(storage, launches);
    if (operation instanceof Operation.Input input) {
      storage.place(value, View.dense(new Buffer.PerRun(1 + input.index()), value.shape()));
    } else if (operation instanceof Operation.Convolve convolve) {
      if (convolve.isOrdinary()) {
        windows.convolve(step);
      } else {
        windows.convolveSpecially(value, convolve);
      }
    } else if (operation instanceof Operation.Pool pool) {
      windows.pool(value, pool);
    } else if (operation instanceof Operation.Pointwise pointwise) {
      elements.map(value, pointwise);
    } else if (operation instanceof Operation.Combine combine) {
      elements.combine(value, combine);
    } else if (operation instanceof Operation.Concat concat) {
      shapes.concat(value, concat);
    } else if (operation instanceof Operation.Reshape) {
      shapes.reshape(value);
    } else if (operation instanceof Operation.Rearrangement rearrangement) {
      shapes.rearrange(value, rearrangement);
    } else if (operation instanceof Operation.Reduce reduce) {
      axes.reduce(value, reduce);
    } else if (operation instanceof Operation.Softmax softmax) {
      axes.softmax(value, softmax);
    } else if (operation instanceof Operation.Resample resample) {
      axes.resample(value, resample);
    } else if (operation instanceof Operation.MultiplyMatrices) {
      axes.multiplyMatrices(value);
    } else if (operation instanceof Detection detection) {
      new DetectionLayer(storage, launches).detect(value, detection);
    } else if (!value.isConstant()) {
      throw new IllegalStateException("nothing plans " + operation);
    }
  }
}
