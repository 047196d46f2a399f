package org.oclvision.hog;

import org.jspecify.annotations.Nullable;
import org.oclvision.ChannelOrder;
import org.oclvision.PixelImage;
import org.oclvision.SampleType;
import org.oclvision.internal.Call;
import org.oclvision.internal.Resource;
import org.oclvision.internal.ResourceCache;
import org.oclvision.internal.Session;
import org.oclvision.internal.bindings.HogKernels;
import org.oclvision.internal.bindings.HogPlan;

/** The kernels and plans of a detector or an extractor, each made when it is first needed. */
final class HogEngine implements AutoCloseable {
  static final int KEPT_PLANS = 16;

  record Plan(Resource<HogPlan> resource, WindowLayout layout, PlanTable table)
      implements ResourceCache.Entry {}

  private final Session session;
  private final HogProgram program;
  private final PlanTable.Use use;
  private final @Nullable HogModel model;
  private final ResourceCache<Boolean, Resource<HogKernels>> kernels;
  private final ResourceCache<WindowLayout.Request, Plan> plans;

  /** Only blocks that are scored here need a model. */
  HogEngine(Session session, HogGeometry geometry, PlanTable.Use use, @Nullable HogModel model) {
    String owner = use == PlanTable.Use.DESCRIBED ? "HOG extractor" : "HOG detector";
    this.session = session;
    this.use = use;
    this.model = model;
    // Within a call, so that a closed accelerator is refused now.
    this.program =
        session.call(
            "making a " + owner,
            call -> new HogProgram(geometry, session.device(), session.tuning()));
    this.kernels = new ResourceCache<>(owner, 2);
    this.plans = new ResourceCache<>(owner, KEPT_PLANS);
  }

  Plan plan(Call call, PixelImage image, Windows windows, double scale, int levels) {
    if (image.format().sampleType() != SampleType.UINT8) {
      throw new IllegalArgumentException("HOG takes 8-bit images, not " + image.format());
    }
    var request = new WindowLayout.Request(image.width(), image.height(), windows, scale, levels);
    return plans.get(call, request, () -> newPlan(call, request));
  }

  HogKernels kernels(Call call, PixelImage image) {
    boolean colour = !image.format().order().isGray();
    return call.use(kernels.get(call, colour, () -> newKernels(call, colour)));
  }

  /** Ties between channels go by colour, not by position, so RGB scores the same as BGR. */
  static int[] channelsOf(PixelImage image) {
    ChannelOrder order = image.format().order();
    return new int[] {order.blue(), order.green(), order.red()};
  }

  @Override
  public void close() {
    plans.close();
    kernels.close();
  }

  private Plan newPlan(Call call, WindowLayout.Request request) {
    WindowLayout layout = new WindowLayout(program.geometry(), request);
    long packedBytes = (request.width() * (request.height() + 1L) + 1) * Integer.BYTES;
    session.requireAllocatable(packedBytes, "the image, at four bytes a pixel,");
    PlanTable table = new PlanTable(program, layout, use);
    session.requireAllocatable(table.blockBytes(), "a band of blocks");
    return new Plan(upload(call, table, table.words()), layout, table);
  }

  static Resource<HogPlan> upload(Call call, PlanTable table, int[] words) {
    HogPlan plan = HogPlan.create(call.context(), words, words.length, table.blockBytes());
    Resource<HogPlan> resource = call.keep(plan, "HOG plan");
    for (PlanTable.Pass pass : table.passes()) {
      plan.addPass(pass.firstLayer(), pass.layers(), pass.makingGroups(), pass.usingGroups());
    }
    return resource;
  }

  private Resource<HogKernels> newKernels(Call call, boolean colour) {
    HogKernels made = program.build(call, colour);
    Resource<HogKernels> resource = call.keep(made, "HOG kernels");
    if (model != null) {
      float[] weights = program.arranged(model.weights());
      made.setModel(call.context(), weights, weights.length, (float) model.bias());
    }
    return resource;
  }
}
