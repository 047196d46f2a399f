package org.oclvision.net.plan;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.oclvision.Schedule;
import org.oclvision.internal.ProgramSpec;
import org.oclvision.net.graph.Operation.Reduce;
import org.oclvision.net.graph.Operation.Resample;
import org.oclvision.net.graph.Operation.Softmax;
import org.oclvision.net.graph.Shape;
import org.oclvision.net.graph.Strides;
import org.oclvision.net.graph.Taps;
import org.oclvision.net.graph.Value;
import org.oclvision.net.graph.Window;
import org.oclvision.net.launch.Buffer;
import org.oclvision.net.launch.Geometry;
import org.oclvision.net.launch.Launches;
import org.oclvision.net.launch.Slot;

/** Plans the layers that sum, normalise or resample along an axis. */
record AxisLayers(Storage storage, Launches launches) {
  /** With this many work-items a GPU is busy, and rows need no sharing. */
  private static final int ENOUGH_ITEMS = 1 << 15;

  void reduce(Value value, Reduce reduce) {
    alongRows(value, reduce.axis(), "reduce", reduce.kind());
  }

  void softmax(Value value, Softmax softmax) {
    alongRows(value, softmax.axis(), "softmax", softmax.logarithmic() ? 1 : 0);
  }

  private void alongRows(Value value, int axis, String kernel, Object variant) {
    View input = storage.view(value.input());
    View output = storage.place(value, storage.newFloats(value.shape(), input.strides().nesting()));
    View inputRows = input.first(axis);
    View outputRows = output.first(axis);
    Space space = new Space(outputRows, inputRows);
    int length = input.shape().size(axis);
    int team = 1;
    while (launches.tuning().schedule() != Schedule.CPU
        && team * 2 <= Math.min(length / 2, Grids.groupSize(launches))
        && space.count() * team < ENOUGH_ITEMS) {
      team *= 2;
    }
    ProgramSpec program =
        new ProgramSpec("net/rows.cl").define("GROUP_SIZE", Grids.groupSize(launches));
    launches.add(
        Launches.numbering(program, "reduce", Reduce.Kind.values()),
        kernel,
        team == 1 ? Grids.ofSpace(launches, space) : Grids.ofItems(launches, space.count() * team),
        space.toWords(),
        new int[] {length, input.strides().step(axis), output.strides().step(axis), team},
        input.buffer(),
        space.wordsOf(inputRows),
        output.buffer(),
        space.wordsOf(outputRows),
        variant);
  }

  void multiplyMatrices(Value value) {
    View first = storage.view(value.inputs().get(0));
    View second = storage.view(value.inputs().get(1));
    int across = first.shape().rank() - 1;
    int down = second.shape().rank() - 2;
    View output = storage.place(value, storage.newFloats(value.shape()));
    View rows = first.first(across).broadcast(value.shape());
    View columns = second.first(down).broadcast(value.shape());
    Space space = new Space(output, rows, columns);
    launches.add(
        new ProgramSpec("net/matrices.cl"),
        "multiply_matrices",
        Grids.ofSpace(launches, space),
        space.toWords(),
        rows.buffer(),
        space.wordsOf(rows),
        columns.buffer(),
        space.wordsOf(columns),
        output.buffer(),
        space.wordsOf(output),
        first.shape().size(across),
        first.strides().step(across),
        second.strides().step(down));
  }

  void resample(Value value, Resample resample) {
    if (storage.isImage(value.input()) && Set.of(2, 3).containsAll(resample.byAxis().keySet())) {
      resampleImage(value, resample);
      return;
    }
    View result = storage.view(value.input());
    for (Map.Entry<Integer, Taps> axis : new TreeMap<>(resample.byAxis()).entrySet()) {
      result = resampleAxis(result, axis.getKey(), axis.getValue(), resample.fill());
    }
    storage.place(value, result);
  }

  private View resampleAxis(View input, int axis, Taps taps, float fill) {
    Shape shape = input.shape().with(axis, taps.positions());
    View output = storage.newFloats(shape, input.strides().nesting());
    View starts = input.first(axis).broadcast(shape);
    List<Integer> steps = new ArrayList<>(Collections.nCopies(shape.rank(), 0));
    steps.set(axis, taps.count());
    View table = View.dense(table(taps), shape).with(new Strides(shape, 0, steps));
    Space space = new Space(output, starts, table);
    launches.add(
        new ProgramSpec("net/resample_axis.cl"),
        "resample_axis",
        Grids.ofSpace(launches, space),
        space.toWords(),
        starts.buffer(),
        space.wordsOf(starts),
        input.strides().step(axis),
        table.buffer(),
        space.wordsOf(table),
        taps.count(),
        fill,
        output.buffer(),
        space.wordsOf(output));
    return output;
  }

  private void resampleImage(Value value, Resample resample) {
    Shape shape = value.shape();
    Taps rows = resample.byAxis().getOrDefault(2, Taps.selecting(shape.size(2), i -> i));
    Taps columns = resample.byAxis().getOrDefault(3, Taps.selecting(shape.size(3), i -> i));
    Geometry geometry =
        Geometry.of(
            value.input().shape(),
            shape,
            new Window(rows.count(), 1, 1, 0, 0),
            new Window(columns.count(), 1, 1, 0, 0));
    Slot input = storage.slot(value.input());
    Slot output = storage.placeImage(value);
    launches.add(
        launches.program("resample_image.cl"),
        "resample_image",
        Grids.ofTasks(launches, geometry.outputPixels(), output),
        Buffer.ARENA,
        geometry.toWords(),
        input.toWords(),
        table(rows),
        table(columns),
        resample.fill(),
        output.toWords());
  }

  private Buffer table(Taps taps) {
    int[] words = new int[2 * taps.sources().count()];
    for (int i = 0; i < taps.sources().count(); i++) {
      words[2 * i] = (int) taps.sources().getLong(i);
      words[2 * i + 1] = Float.floatToRawIntBits(taps.weights().get(i));
    }
    return launches.table(words);
  }
}
