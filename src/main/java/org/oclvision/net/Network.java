package org.oclvision.net;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.oclvision.Accelerator;
import org.oclvision.internal.Call;
import org.oclvision.internal.DevicePixels;
import org.oclvision.internal.Footprint;
import org.oclvision.internal.Internals;
import org.oclvision.internal.bindings.Region;
import org.oclvision.net.graph.Shape;
import org.oclvision.net.plan.Engine;
import org.oclvision.net.plan.Plan;
import org.oclvision.tensor.Precision;

/**
 * A model on an accelerator. Thread-safe.
 *
 * <p>The batch and the input's size may change from call to call; the first call with a new shape
 * plans for it. A pass returns once it is enqueued, and reading a result waits for it. Inside
 * {@link Accelerator#time}, each layer is a stage.
 */
public final class Network implements AutoCloseable {
  static {
    Engine.expose(network -> network.engine);
  }

  private static final String OPERATION = "running the network";

  private final Accelerator accelerator;
  private final NetworkModel model;
  private final Precision precision;
  private final Engine engine;

  private Network(Accelerator accelerator, NetworkModel model, Precision precision) {
    this.accelerator = accelerator;
    this.model = model;
    this.precision = Objects.requireNonNull(precision, "precision");
    this.engine =
        new Engine(Internals.session(accelerator), model.graph(), precision == Precision.FLOAT16);
  }

  /** A Caffe model, as accurate as float32. */
  public static Network load(Accelerator accelerator, Path prototxt, Path caffemodel) {
    return create(accelerator, NetworkModel.readCaffe(prototxt, caffemodel), Precision.FLOAT32);
  }

  /** An ONNX model, as accurate as float32. */
  public static Network load(Accelerator accelerator, Path onnx) {
    return create(accelerator, NetworkModel.readOnnx(onnx), Precision.FLOAT32);
  }

  /** {@code FLOAT16} keeps the images between layers as halves; inputs and outputs stay floats. */
  public static Network create(Accelerator accelerator, NetworkModel model, Precision precision) {
    return new Network(accelerator, model, precision);
  }

  public NetworkModel model() {
    return model;
  }

  public Precision precision() {
    return precision;
  }

  /** Like {@link #forward(Map, String...)}, for a model with one input. */
  public NetworkOutputs forward(Blob input, String... blobs) {
    return forward(asOnlyInput(input), blobs);
  }

  /**
   * Computes the named blobs, or the model's outputs if none is named. Close the result.
   *
   * @throws IllegalArgumentException if an input does not fit, naming the layer
   */
  public NetworkOutputs forward(Map<String, Blob> inputs, String... blobs) {
    List<Blob> sources = inOrder(inputs);
    List<String> names = namesOrDefault(blobs);
    Map<String, Blob> results = new LinkedHashMap<>();
    try {
      engine
          .session()
          .run(
              OPERATION,
              call -> {
                Plan plan = engine.plan(call, shapesOf(sources), names);
                for (Shape shape : plan.outputShapes()) {
                  results.put(names.get(results.size()), Blob.allocate(accelerator, shape));
                }
                run(call, plan, sources, List.copyOf(results.values()));
              });
    } catch (RuntimeException | Error e) {
      results.values().forEach(Blob::close);
      throw e;
    }
    return new NetworkOutputs(results);
  }

  /** Like {@link #forwardAsync(Map, String...)}, for a model with one input. */
  public CompletableFuture<NetworkOutputs> forwardAsync(Blob input, String... blobs) {
    return forwardAsync(asOnlyInput(input), blobs);
  }

  /** Runs a pass in the background, as {@link Accelerator#submit} describes. Close the result. */
  public CompletableFuture<NetworkOutputs> forwardAsync(Map<String, Blob> inputs, String... blobs) {
    Map<String, Blob> given = Map.copyOf(inputs);
    String[] names = blobs.clone();
    return engine
        .session()
        .frames()
        .submit(Footprint.UNKNOWN, () -> forward(given, names), NetworkOutputs::close);
  }

  /** Like {@link #forwardInto(Map, Map)}, for a model with one input. */
  public void forwardInto(Blob input, Map<String, Blob> destinations) {
    forwardInto(asOnlyInput(input), destinations);
  }

  /**
   * Computes the named blobs into memory of yours, so that a video loop allocates nothing. {@link
   * #outputShapes} gives their shapes, and an earlier pass's {@link NetworkOutputs#asMap} serves.
   */
  public void forwardInto(Map<String, Blob> inputs, Map<String, Blob> destinations) {
    List<Blob> sources = inOrder(inputs);
    List<String> names = List.copyOf(destinations.keySet());
    List<Blob> targets = names.stream().map(destinations::get).toList();
    if (names.isEmpty()) {
      throw new IllegalArgumentException("there is no destination");
    }
    engine
        .session()
        .run(
            OPERATION,
            call -> {
              Plan plan = engine.plan(call, shapesOf(sources), names);
              for (int i = 0; i < names.size(); i++) {
                Shape shape = plan.outputShapes().get(i);
                if (!shape.equals(targets.get(i).exactShape())) {
                  throw new IllegalArgumentException(
                      "\"" + names.get(i) + "\" is " + shape + ", unlike the " + targets.get(i));
                }
              }
              run(call, plan, sources, targets);
            });
  }

  /**
   * The shapes that {@link #forward} would give, by name. It does not touch the device.
   *
   * @param inputShapes by the inputs' names
   */
  public Map<String, List<Integer>> outputShapes(
      Map<String, List<Integer>> inputShapes, String... blobs) {
    List<String> names = namesOrDefault(blobs);
    List<Shape> inputs = inOrder(inputShapes).stream().map(Blob::checked).toList();
    Map<String, List<Integer>> shapes = new LinkedHashMap<>();
    engine
        .outputShapes(inputs, names)
        .forEach(shape -> shapes.put(names.get(shapes.size()), shape.toList()));
    return shapes;
  }

  /** Waits for calls in flight, then releases the weights. Results stay usable. Repeatable. */
  @Override
  public void close() {
    engine.session().frames().drain();
    engine.close();
  }

  /** The plan takes memory without gaps or overlaps, so other views go through copies. */
  private static void run(Call call, Plan plan, List<Blob> sources, List<Blob> targets) {
    List<DevicePixels> read = sources.stream().map(Blob::rowsToRead).toList();
    List<DevicePixels> written = targets.stream().map(Blob::rowsToWrite).toList();
    List<Region> inputs = new ArrayList<>();
    for (DevicePixels rows : read) {
      Region region = call.read(rows);
      if (!rows.isDense() || written.stream().anyMatch(rows::overlaps)) {
        Region copy = temporaryLike(call, rows);
        call.job().copy(region, copy);
        region = copy;
      }
      inputs.add(region);
    }
    List<Region> outputs =
        written.stream()
            .map(rows -> rows.isDense() ? call.write(rows) : temporaryLike(call, rows))
            .toList();
    plan.run(call, inputs, outputs);
    for (int i = 0; i < written.size(); i++) {
      if (!written.get(i).isDense()) {
        call.job().copy(outputs.get(i), call.write(written.get(i)));
      }
    }
  }

  private static Region temporaryLike(Call call, DevicePixels rows) {
    return call.temporary(rows.width(), rows.height(), rows.pixelBytes());
  }

  private Map<String, Blob> asOnlyInput(Blob input) {
    List<String> names = model.inputNames();
    if (names.size() != 1) {
      throw new IllegalArgumentException("the network has the inputs " + names + "; give a map");
    }
    return Map.of(names.get(0), input);
  }

  private <T> List<T> inOrder(Map<String, T> inputs) {
    List<String> names = model.inputNames();
    if (!inputs.keySet().equals(Set.copyOf(names))) {
      throw new IllegalArgumentException(
          "the network's inputs are " + names + ", not " + inputs.keySet());
    }
    return names.stream().map(inputs::get).toList();
  }

  private List<String> namesOrDefault(String... blobs) {
    return (blobs.length == 0 ? model.outputNames() : List.of(blobs)).stream().distinct().toList();
  }

  private static List<Shape> shapesOf(List<Blob> blobs) {
    return blobs.stream().map(Blob::exactShape).toList();
  }
}
