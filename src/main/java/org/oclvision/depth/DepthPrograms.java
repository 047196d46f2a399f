package org.oclvision.depth;

import org.oclvision.PixelImage;
import org.oclvision.SampleType;
import org.oclvision.Schedule;
import org.oclvision.internal.Call;
import org.oclvision.internal.ProgramSpec;
import org.oclvision.internal.Resource;
import org.oclvision.internal.ResourceCache;
import org.oclvision.internal.Session;
import org.oclvision.internal.Tuning;
import org.oclvision.internal.bindings.DepthKernels;

/** The kernels and z-buffers for one output size, made at the first frame of each type of depth. */
final class DepthPrograms implements AutoCloseable {
  static final String NAME = "depth registration";

  private final Session session;
  private final FrameSize outputSize;
  private final ResourceCache<SampleType, Resource<DepthKernels>> kernels =
      new ResourceCache<>(NAME, 2);

  DepthPrograms(Session session, FrameSize outputSize) {
    this.session = session;
    this.outputSize = outputSize;
  }

  DepthKernels forFrame(Call call, PixelImage depth) {
    SampleType type = depth.format().sampleType();
    return call.use(kernels.get(call, type, () -> build(call, type)));
  }

  @Override
  public void close() {
    kernels.close();
  }

  private Resource<DepthKernels> build(Call call, SampleType type) {
    int width = outputSize.width();
    int height = outputSize.height();
    session.requireAllocatable(DepthKernels.cellBytes(width, height), "the z-buffer");
    Tuning tuning = session.tuning();
    if (tuning.of("depth").values().stream().anyMatch(value -> value < 1)) {
      throw new IllegalArgumentException(
          "depth's tile sizes must be positive: " + tuning.of("depth"));
    }
    ProgramSpec spec =
        new ProgramSpec("depth/depth.cl")
            .define("FLOAT_DEPTH", type == SampleType.FLOAT32)
            .defineAll(tuning.of("depth"));
    if (tuning.schedule() == Schedule.NVIDIA) {
      // The rare splitting of rays would otherwise set the registers, and so the occupancy, of all.
      spec.option("-cl-denorms-are-zero -cl-nv-maxrregcount=" + tuning.value("depth.REGISTERS"));
    }
    return call.own(
        DepthKernels.create(
            call.context(),
            call.build(spec),
            width,
            height,
            tuning.schedule() == Schedule.CPU,
            tuning.value("depth.GROUP_COLUMNS"),
            tuning.value("depth.GROUP_ROWS"),
            tuning.value("depth.ROWS_PER_ITEM")),
        NAME);
  }
}
