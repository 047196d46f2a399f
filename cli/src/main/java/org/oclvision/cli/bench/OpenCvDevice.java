package org.oclvision.cli.bench;

import static org.bytedeco.opencl.global.OpenCL.CL_SUCCESS;
import static org.bytedeco.opencl.global.OpenCL.clCreateContext;
import static org.bytedeco.opencl.global.OpenCL.clReleaseContext;

import java.util.HashMap;
import java.util.Map;
import org.bytedeco.javacpp.IntPointer;
import org.bytedeco.javacpp.PointerPointer;
import org.bytedeco.javacpp.SizeTPointer;
import org.bytedeco.opencl._cl_context;
import org.bytedeco.opencl._cl_device_id;
import org.bytedeco.opencv.global.opencv_core;
import org.bytedeco.opencv.opencv_core.Context;
import org.bytedeco.opencv.opencv_core.OpenCLExecutionContext;
import org.oclvision.ComputeDevice;
import org.oclvision.DeviceKind;
import org.oclvision.OpenClInterop;
import org.oclvision.cli.support.Terminal;

/** Points OpenCV's UMat functions at one of our devices, in a context of their own. */
public final class OpenCvDevice {
  /** By device index, and kept so that OpenCV builds each of its programs once. */
  private static final Map<Integer, OpenCLExecutionContext> CONTEXTS = new HashMap<>();

  private OpenCvDevice() {}

  /**
   * Holds for this thread, until the next call.
   *
   * @throws AbsentException if OpenCV cannot use the device
   */
  public static synchronized void use(ComputeDevice device) {
    CONTEXTS.computeIfAbsent(device.index(), unused -> newContext(device)).bind();
    opencv_core.setUseOpenCL(true);
    if (!opencv_core.useOpenCL()) {
      throw new AbsentException("OpenCV does not accept the device");
    }
  }

  /** Like {@link #use}, for networks. */
  public static void useForDnn(ComputeDevice device) {
    if (device.kind() == DeviceKind.CPU) {
      throw new AbsentException("its dnn module takes only GPUs");
    }
    use(device);
  }

  /** What reports call OpenCV's CPU path. */
  static String cpuLabel() {
    return "OpenCV CPU, " + opencv_core.getNumThreads() + " threads";
  }

  private static OpenCLExecutionContext newContext(ComputeDevice device) {
    String cache = System.getenv("OPENCV_OPENCL_CACHE_ENABLE");
    if (device.platform().equals("Portable Computing Language")
        && !(cache != null && cache.matches("(?i)false|0"))) {
      throw new AbsentException("on PoCL it hangs unless OPENCV_OPENCL_CACHE_ENABLE=false is set");
    }
    if (!opencv_core.haveOpenCL()) {
      throw new AbsentException("OpenCV found no OpenCL runtime");
    }
    IntPointer status = new IntPointer(1L);
    PointerPointer<_cl_device_id> only =
        new PointerPointer<>(new _cl_device_id[] {OpenClInterop.deviceId(device)});
    _cl_context handle = clCreateContext((SizeTPointer) null, 1, only, null, null, status);
    if (status.get() != CL_SUCCESS) {
      throw new AbsentException("a second context failed with status " + status.get());
    }
    try (Context context = Context.fromHandle(handle)) {
      return OpenCLExecutionContext.create(context, context.device(0)).retainReference();
    } catch (RuntimeException e) {
      throw new AbsentException(Terminal.describe(e));
    } finally {
      clReleaseContext(handle);
    }
  }
}
