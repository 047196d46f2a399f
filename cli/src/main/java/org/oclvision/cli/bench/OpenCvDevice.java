package org.oclvision.cli.bench;

import static org.bytedeco.opencl.global.OpenCL.CL_SUCCESS;
import static org.bytedeco.opencl.global.OpenCL.clCreateContext;
import static org.bytedeco.opencl.global.OpenCL.clGetDeviceIDs;
import static org.bytedeco.opencl.global.OpenCL.clGetPlatformIDs;
import static org.bytedeco.opencl.global.OpenCL.clReleaseContext;

import java.util.HashMap;
import java.util.Map;
import org.bytedeco.javacpp.IntPointer;
import org.bytedeco.javacpp.PointerPointer;
import org.bytedeco.javacpp.SizeTPointer;
import org.bytedeco.opencl._cl_context;
import org.bytedeco.opencl._cl_device_id;
import org.bytedeco.opencl._cl_platform_id;
import org.bytedeco.opencv.global.opencv_core;
import org.bytedeco.opencv.opencv_core.OpenCLExecutionContext;
import org.oclvision.ComputeDevice;
import org.oclvision.cli.support.Terminal;

/** Points OpenCV's UMat functions at one of our devices, in a context of their own. */
final class OpenCvDevice {
  private static final int MOST = 64;

  /** The preset's constant is an int, whose sign would spread to bits that NVIDIA refuses. */
  private static final long ALL_TYPES = 0xffffffffL;

  /** By device index, and kept for good: PoCL 3.1 aborts when OpenCV releases its HOG programs. */
  private static final Map<Integer, OpenCLExecutionContext> CONTEXTS = new HashMap<>();

  private OpenCvDevice() {}

  /**
   * Holds for this thread, until the next call.
   *
   * @throws AbsentException if OpenCV cannot use the device
   */
  static synchronized void use(ComputeDevice device) {
    CONTEXTS.computeIfAbsent(device.index(), unused -> newContext(device)).bind();
    opencv_core.setUseOpenCL(true);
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
    // Our indices count the devices in this same order.
    int index = device.index();
    PointerPointer<_cl_platform_id> platforms = new PointerPointer<>(MOST);
    PointerPointer<_cl_device_id> devices = new PointerPointer<>(MOST);
    IntPointer count = new IntPointer(1L).put(0);
    clGetPlatformIDs(MOST, platforms, count);
    for (int i = 0, platformCount = Math.min(count.get(), MOST); i < platformCount; i++) {
      _cl_platform_id platform = platforms.get(_cl_platform_id.class, i);
      if (clGetDeviceIDs(platform, ALL_TYPES, MOST, devices, count) == CL_SUCCESS) {
        if (index < count.get()) {
          attach(device.platform(), platform, devices.get(_cl_device_id.class, index));
          return new OpenCLExecutionContext(OpenCLExecutionContext.getCurrent()).retainReference();
        }
        index -= count.get();
      }
    }
    throw new AbsentException("the OpenCL preset does not list " + device);
  }

  private static void attach(String platformName, _cl_platform_id platform, _cl_device_id device) {
    IntPointer status = new IntPointer(1L);
    PointerPointer<_cl_device_id> only = new PointerPointer<>(new _cl_device_id[] {device});
    _cl_context context = clCreateContext((SizeTPointer) null, 1, only, null, null, status);
    if (status.get() != CL_SUCCESS) {
      throw new AbsentException("a second context failed with status " + status.get());
    }
    try {
      opencv_core.attachContext(platformName, platform, context, device);
      opencv_core.setUseOpenCL(true);
    } catch (RuntimeException e) {
      throw new AbsentException(Terminal.describe(e));
    } finally {
      clReleaseContext(context);
    }
    if (!opencv_core.useOpenCL()) {
      throw new AbsentException("OpenCV does not accept the device");
    }
  }
}
