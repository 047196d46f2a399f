package org.oclvision.internal.presets;

import org.bytedeco.javacpp.annotation.Platform;
import org.bytedeco.javacpp.annotation.Properties;
import org.bytedeco.javacpp.tools.Info;
import org.bytedeco.javacpp.tools.InfoMap;
import org.bytedeco.javacpp.tools.InfoMapper;
import org.bytedeco.opencl.presets.OpenCL;

/** Tells JavaCPP which C++ headers to bind. They hide the rest with OCLVISION_BINDINGS. */
@Properties(
    inherit = OpenCL.class,
    value =
        @Platform(
            compiler = "cpp17",
            define = {"CL_TARGET_OPENCL_VERSION 120", "STRING_BYTES_CHARSET \"UTF-8\""},
            include = {
              "runtime/owned.h",
              "runtime/devices.h",
              "runtime/context.h",
              "runtime/memory.h",
              "runtime/program.h",
              "runtime/job.h",
              "runtime/self_test.h",
              "runtime/user_kernel.h",
              "runtime/interop.h",
              "hog/hog_kernels.h",
              "warp/warp_kernels.h",
              "tensor/tensor_kernels.h",
              "depth/depth_kernels.h",
              "net/net_plan.h",
              "pose/pose_kernels.h",
            },
            library = "jnioclvision"),
    target = "org.oclvision.internal.bindings",
    global = "org.oclvision.internal.bindings.Native")
public class Preset implements InfoMapper {
  @Override
  public void map(InfoMap map) {
    map.put(new Info("OCLVISION_BINDINGS").define(true))
        .put(new Info("std::string").annotations("@StdString").valueTypes("String"));
    withoutConstructors(map, "Owned", "Context", "Memory", "PinnedMemory", "Program");
    withoutConstructors(map, "Job", "Region", "UserKernel");
    withoutConstructors(map, "HogKernels", "HogPlan", "HogScorer", "WarpKernels");
    withoutConstructors(map, "TensorKernels", "DepthKernels");
    withoutConstructors(map, "NetPlan", "PoseInputKernel", "PoseMapKernels");
  }

  /** Only factories make these objects, so that JavaCPP never decides when they are freed. */
  private static void withoutConstructors(InfoMap map, String... classes) {
    for (String name : classes) {
      map.put(new Info("oclvision::" + name).purify());
    }
  }
}
