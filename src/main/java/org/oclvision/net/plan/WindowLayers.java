package org.oclvision.net.plan;

import static org.oclvision.internal.Integers.ceilDiv;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.oclvision.internal.ProgramSpec;
import org.oclvision.net.convolution.Convolution;
import org.oclvision.net.convolution.Convolutions;
import org.oclvision.net.graph.Operation.Convolve;
import org.oclvision.net.graph.Operation.Pool;
import org.oclvision.net.graph.Value;
import org.oclvision.net.graph.Window;
import org.oclvision.net.launch.Buffer;
import org.oclvision.net.launch.ChannelVectors;
import org.oclvision.net.launch.Geometry;
import org.oclvision.net.launch.Grid;
import org.oclvision.net.launch.Launches;
import org.oclvision.net.launch.Slot;

/** Plans the layers that slide a window over a channels-last image. */
record WindowLayers(Storage storage, Launches launches) {
  /** Ordinary convolutions that are alike, and all ready. */
  void convolve(List<Value> siblings) {
    Map<List<Integer>, List<Convolution>> byInputs = new LinkedHashMap<>();
    for (Value value : siblings) {
      Convolution convolution = describe(value, (Convolve) value.operation());
      byInputs
          .computeIfAbsent(convolution.inputChannels(), key -> new ArrayList<>())
          .add(convolution);
    }
    byInputs.values().forEach(alike -> Convolutions.plan(alike, launches));
  }

  private Convolution describe(Value value, Convolve convolve) {
    List<Value> inputs = value.inputs();
    boolean grouped = convolve.filter().groups() > 1;
    Geometry geometry = geometry(value, convolve.rows(), convolve.columns());
    return new Convolution(
        convolve.pooled() ? geometry.beforePooling() : geometry,
        grouped ? List.of(storage.slot(value.input())) : storage.slots(value.input()),
        storage.placeImage(value),
        convolve.filter(),
        convolve.residual() ? storage.slot(inputs.get(1)) : null,
        convolve.activation(),
        convolve.lateResidual() ? storage.slot(inputs.get(inputs.size() - 1)) : null);
  }

  /** A depthwise convolution or a deconvolution. */
  void convolveSpecially(Value value, Convolve convolve) {
    Geometry geometry = geometry(value, convolve.rows(), convolve.columns());
    Slot input = storage.slot(value.input());
    Slot output = storage.placeImage(value);
    List<Object> arguments =
        new ArrayList<>(
            List.of(
                Buffer.ARENA,
                geometry.toWords(),
                input.toWords(),
                ChannelVectors.weights(launches, convolve.filter()),
                ChannelVectors.bias(launches, convolve.filter()),
                convolve.activation().toWords(),
                ChannelVectors.slopes(launches, convolve.activation(), output.channels()),
                output.toWords()));
    if (convolve.transposed()) {
      arguments.add(convolve.filter().groups());
      Grid grid = Grids.ofTasks(launches, geometry.outputPixels(), output);
      launches.add(launches.program("deconvolution.cl"), "deconvolve", grid, arguments.toArray());
    } else {
      int run = launches.tuning().value("net.DEPTHWISE_RUN");
      int runs = ceilDiv(geometry.outputWidth(), run);
      Grid grid =
          Grids.ofTasks(launches, geometry.batch() * geometry.outputHeight() * runs, output);
      ProgramSpec program = launches.program("depthwise.cl").define("RUN", run);
      launches.add(program, "depthwise", grid, arguments.toArray());
    }
  }

  void pool(Value value, Pool pool) {
    Geometry geometry = geometry(value, pool.rows(), pool.columns());
    Slot input = storage.slot(value.input());
    Slot output = storage.placeImage(value);
    launches.add(
        Launches.numbering(launches.program("pooling.cl"), "pool", Pool.Kind.values()),
        "pool",
        Grids.ofTasks(launches, geometry.outputPixels(), output),
        Buffer.ARENA,
        geometry.toWords(),
        input.toWords(),
        pool.kind(),
        output.toWords());
  }

  private static Geometry geometry(Value value, Window rows, Window columns) {
    return Geometry.of(value.input().shape(), value.shape(), rows, columns);
  }
}
