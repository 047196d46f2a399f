package org.oclvision.tensor;

import java.util.Map;
import org.oclvision.internal.Call;
import org.oclvision.internal.ProgramSpec;
import org.oclvision.internal.Resource;
import org.oclvision.internal.ResourceCache;
import org.oclvision.internal.Session;
import org.oclvision.internal.bindings.TensorKernels;

/** The kernels that all tensors of one accelerator share, built when they are first needed. */
final class TensorPrograms {
  /** Planar, and two storages of two precisions. */
  private static final int KINDS = 5;

  private static final String POCL = "Portable Computing Language";

  private final Session session;
  private final ResourceCache<Map<String, Integer>, Resource<TensorKernels>> built =
      new ResourceCache<>("accelerator", KINDS);

  private TensorPrograms(Session session) {
    this.session = session;
  }

  static TensorPrograms of(Session session) {
    return session.attachment(TensorPrograms.class, () -> new TensorPrograms(session));
  }

  TensorKernels planar(Call call) {
    return kernels(call, true, Map.of());
  }

  /** {@code storage} has the defines of kernels/common/tensor.h. */
  TensorKernels texels(Call call, Map<String, Integer> storage) {
    return kernels(call, false, storage);
  }

  private TensorKernels kernels(Call call, boolean planar, Map<String, Integer> storage) {
    return call.use(built.get(call, storage, () -> build(call, planar, storage)));
  }

  private Resource<TensorKernels> build(Call call, boolean planar, Map<String, Integer> storage) {
    int groupSize =
        Math.min(session.tuning().value("tensor.GROUP_SIZE"), session.device().maxWorkGroupSize());
    int span = session.tuning().value("tensor.SPAN");
    int stack =
        storage.getOrDefault("TENSOR_IMAGE", 0) == 1 ? session.tuning().value("tensor.STACK") : 1;
    ProgramSpec spec =
        new ProgramSpec(planar ? "tensor/planar_tensor.cl" : "tensor/image_tensor.cl")
            .defineAll(storage)
            .define("GROUP_SIZE", groupSize)
            .define("SPAN", span)
            .define("STACK", stack);
    if (session.device().platform().equals(POCL) && session.device().hasImages()) {
      // Without it, PoCL 7 declares no image functions for OpenCL C 1.2.
      spec.option("-D__opencl_c_images=1");
    }
    for (Operation operation : Operation.values()) {
      spec.define("OP_" + operation, operation.code());
    }
    return call.keep(
        TensorKernels.create(call.build(spec), planar, groupSize, span, stack), "tensor kernels");
  }
}
