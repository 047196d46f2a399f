package org.oclvision.pose;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.oclvision.Accelerator;
import org.oclvision.PixelImage;
import org.oclvision.SampleType;
import org.oclvision.internal.Call;
import org.oclvision.internal.Footprint;
import org.oclvision.internal.Session;
import org.oclvision.internal.bindings.Region;
import org.oclvision.net.Network;
import org.oclvision.net.NetworkModel;
import org.oclvision.net.graph.Shape;
import org.oclvision.net.plan.Engine;
import org.oclvision.net.plan.Plan;
import org.oclvision.tensor.Precision;

/**
 * Finds the skeletons of all the people in an image, by the rules of OpenPose's GPU builds.
 *
 * <p>Images are 8-bit, grey or colour, on the host or the device, and of any size from call to
 * call; alpha is ignored. Thread-safe.
 */
public final class PoseEstimator implements AutoCloseable {
  private static final String OWNER = "pose estimator";

  private final MapOutputs outputs;
  private final Engine engine;
  private final Session session;
  private final NetInput input;
  private final MapReader reader;

  private PoseEstimator(Network network) {
    this.outputs = MapOutputs.of(network);
    this.engine = Engine.of(network);
    this.session = engine.session();
    this.input = new NetInput(session, OWNER);
    this.reader = new MapReader(session, OWNER);
  }

  /** As accurate as float32. */
  public static PoseEstimator create(Accelerator accelerator, NetworkModel model) {
    return create(accelerator, model, Precision.FLOAT32);
  }

  /**
   * Takes a model such as {@link PoseModels} reads. The precision is that of its layers.
   *
   * @throws IllegalArgumentException if its outputs are not those of a {@link BodyLayout}
   */
  public static PoseEstimator create(
      Accelerator accelerator, NetworkModel model, Precision precision) {
    return new PoseEstimator(Network.create(accelerator, model, precision));
  }

  /** Recognised from the model's channels. */
  public BodyLayout layout() {
    return outputs.layout();
  }

  /** With {@link PoseOptions#defaults()}. */
  public List<Person> estimate(PixelImage image) {
    return estimate(image, PoseOptions.defaults());
  }

  public List<Person> estimate(PixelImage image, PoseOptions options) {
    return analyze(image, options).people();
  }

  /** With {@link PoseOptions#defaults()}. */
  public CompletableFuture<List<Person>> estimateAsync(PixelImage image) {
    return estimateAsync(image, PoseOptions.defaults());
  }

  /** Estimates in the background, as {@link Accelerator#submit} describes. */
  public CompletableFuture<List<Person>> estimateAsync(PixelImage image, PoseOptions options) {
    return session.frames().submit(Footprint.reading(image), () -> estimate(image, options));
  }

  /** Like {@link #estimate}, with the peaks and, if the options ask for them, the heatmaps. */
  public PoseAnalysis analyze(PixelImage image, PoseOptions options) {
    if (image.format().sampleType() != SampleType.UINT8) {
      throw new IllegalArgumentException(
          "pose estimation takes 8-bit images, not " + image.format());
    }
    Framing framing = Framing.of(image.width(), image.height(), options);
    Thresholds thresholds = Thresholds.of(layout(), outputs.fourStages(), options);
    return session.call(
        "pose estimation",
        call -> reader.read(call, runNetwork(call, image, framing), thresholds, options));
  }

  /** Waits for calls in flight, and releases the weights and kernels. Repeatable. */
  @Override
  public void close() {
    session.frames().drain();
    engine.close();
    input.close();
    reader.close();
  }

  private Cells runNetwork(Call call, PixelImage image, Framing framing) {
    // Plans come first, so that a size that cannot work is refused before anything is borrowed.
    List<Plan> plans = new ArrayList<>();
    for (Framing.Input size : framing.inputs()) {
      plans.add(plan(call, size));
    }
    Region pixels = call.read(image);
    Cells cells = Cells.borrow(call, layout(), framing);
    for (int scale = 0; scale < plans.size(); scale++) {
      Framing.Input size = framing.inputs().get(scale);
      Region planes = call.temporary(size.width(), 3 * size.height(), Float.BYTES);
      input.prepare(call, pixels, image.format().order(), framing.zoom(scale), planes);
      List<Region> targets = new ArrayList<>();
      int channel = 0;
      for (Shape shape : plans.get(scale).outputShapes()) {
        targets.add(cells.channels(call, scale, channel, shape.size(1)));
        channel += shape.size(1);
      }
      plans.get(scale).run(call, List.of(planes), targets);
    }
    return cells;
  }

  private Plan plan(Call call, Framing.Input size) {
    if (3L * size.width() * size.height() > Shape.MAX_COUNT) {
      throw new IllegalArgumentException(
          "a net resolution of " + size + " is past the limit of " + Shape.MAX_COUNT + " values");
    }
    Shape shape = Shape.of(1, 3, size.height(), size.width());
    Plan plan = engine.plan(call, List.of(shape), outputs.names());
    outputs.requireMaps(plan.outputShapes(), size);
    return plan;
  }
}
