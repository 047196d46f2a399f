package org.oclvision.pose;

import org.oclvision.ChannelOrder;
import org.oclvision.internal.Call;
import org.oclvision.internal.ProgramSpec;
import org.oclvision.internal.Resource;
import org.oclvision.internal.ResourceCache;
import org.oclvision.internal.Session;
import org.oclvision.internal.bindings.PoseInputKernel;
import org.oclvision.internal.bindings.Region;

/** Makes a network's input of an 8-bit image, in one launch. Thread-safe. */
final class NetInput implements AutoCloseable {
  private static final int KEPT_PROGRAMS = 32;

  private record Key(ChannelOrder order, boolean cubic) {}

  private final Session session;
  private final ResourceCache<Key, Resource<PoseInputKernel>> kernels;

  NetInput(Session session, String owner) {
    this.session = session;
    this.kernels = new ResourceCache<>(owner, KEPT_PROGRAMS);
  }

  /** Writes three planes of floats, one below the other. */
  void prepare(Call call, Region image, ChannelOrder order, double zoom, Region planes) {
    Key key = new Key(order, zoom > 1);
    call.use(kernels.get(call, key, () -> build(call, key)))
        .prepare(call.job(), image, planes, Math.round(Math.scalb(1 / zoom, 32)));
  }

  private Resource<PoseInputKernel> build(Call call, Key key) {
    int lanes = session.tuning().value("pose.LANES");
    int run = session.tuning().value("pose.INPUT_RUN");
    int group =
        Math.min(session.tuning().value("pose.ROW_ITEMS"), session.device().maxWorkGroupSize());
    ProgramSpec spec =
        new ProgramSpec("pose/input.cl")
            .define("LANES", lanes)
            .define("INPUT_RUN", run)
            .define("TAPS", key.cubic ? 4 : 2)
            .define("CHANNELS", key.order.count())
            .define("BLUE", key.order.blue())
            .define("GREEN", key.order.green())
            .define("RED", key.order.red());
    return call.keep(PoseInputKernel.create(call.build(spec), lanes * run, group), "pose kernel");
  }

  @Override
  public void close() {
    kernels.close();
  }
}
