package org.oclvision.internal;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.bytedeco.javacpp.Loader;
import org.bytedeco.opencl.global.OpenCL;
import org.jspecify.annotations.Nullable;
import org.oclvision.ComputeDevice;
import org.oclvision.ComputeDevice.SharedVirtualMemory;
import org.oclvision.DeviceKind;
import org.oclvision.NoDeviceException;
import org.oclvision.internal.bindings.Native;

/** Loads the native library and describes the devices, once. */
public final class Devices {
  private static @Nullable List<ComputeDevice> found;
  private static @Nullable String loadFailure;

  private Devices() {}

  /** The devices of all platforms, in the order of their indices. */
  public static synchronized List<ComputeDevice> all() {
    if (found == null) {
      found = IntStream.range(0, count()).mapToObj(Devices::describe).toList();
    }
    return found;
  }

  private static int count() {
    // Only the first failure says why; later ones are a bare NoClassDefFoundError.
    if (loadFailure == null) {
      try {
        NativeLibrary.load();
        return Native.deviceCount();
      } catch (LinkageError e) {
        loadFailure = e + (e.getCause() == null ? "" : ", from " + e.getCause());
      } catch (RuntimeException e) {
        throw NativeErrors.translate(e, "listing devices", "any platform");
      }
    }
    throw new NoDeviceException(
        "oclvision's native library for "
            + Loader.getPlatform()
            + " did not load. Depend on org.oclvision:oclvision-platform; on the module path, also"
            + " pass --add-modules ALL-MODULE-PATH. The cause: "
            + loadFailure,
        null);
  }

  private static ComputeDevice describe(int index) {
    boolean images = number(index, OpenCL.CL_DEVICE_IMAGE_SUPPORT) != 0;
    DeviceKind kind = kind(number(index, OpenCL.CL_DEVICE_TYPE));
    return new ComputeDevice(
        index,
        text(index, OpenCL.CL_DEVICE_NAME),
        kind,
        text(index, OpenCL.CL_DEVICE_VENDOR),
        Native.platformText(index, OpenCL.CL_PLATFORM_NAME).strip(),
        Native.platformText(index, OpenCL.CL_PLATFORM_VERSION).strip(),
        text(index, OpenCL.CL_DEVICE_VERSION),
        text(index, OpenCL.CL_DEVICE_OPENCL_C_VERSION),
        text(index, OpenCL.CL_DRIVER_VERSION),
        (int) number(index, OpenCL.CL_DEVICE_MAX_COMPUTE_UNITS),
        number(index, OpenCL.CL_DEVICE_GLOBAL_MEM_SIZE),
        number(index, OpenCL.CL_DEVICE_MAX_MEM_ALLOC_SIZE),
        number(index, OpenCL.CL_DEVICE_LOCAL_MEM_SIZE),
        (int) number(index, OpenCL.CL_DEVICE_MAX_WORK_GROUP_SIZE),
        (int) number(index, OpenCL.CL_DEVICE_MEM_BASE_ADDR_ALIGN) / Byte.SIZE,
        images ? (int) number(index, OpenCL.CL_DEVICE_IMAGE2D_MAX_WIDTH) : 0,
        images ? (int) number(index, OpenCL.CL_DEVICE_IMAGE2D_MAX_HEIGHT) : 0,
        sharedVirtualMemory(number(index, OpenCL.CL_DEVICE_SVM_CAPABILITIES)),
        kind == DeviceKind.CPU || number(index, OpenCL.CL_DEVICE_HOST_UNIFIED_MEMORY) != 0,
        number(index, OpenCL.CL_DEVICE_COMPILER_AVAILABLE) != 0,
        number(index, OpenCL.CL_DEVICE_DOUBLE_FP_CONFIG) != 0,
        (number(index, OpenCL.CL_DEVICE_SINGLE_FP_CONFIG)
                & OpenCL.CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT)
            != 0,
        Arrays.stream(text(index, OpenCL.CL_DEVICE_EXTENSIONS).split(" "))
            .filter(name -> !name.isEmpty())
            .toList());
  }

  private static DeviceKind kind(long type) {
    return switch ((int) (type & ~OpenCL.CL_DEVICE_TYPE_DEFAULT)) {
      case OpenCL.CL_DEVICE_TYPE_GPU -> DeviceKind.GPU;
      case OpenCL.CL_DEVICE_TYPE_CPU -> DeviceKind.CPU;
      case OpenCL.CL_DEVICE_TYPE_ACCELERATOR -> DeviceKind.FPGA;
      default -> DeviceKind.OTHER;
    };
  }

  private static SharedVirtualMemory sharedVirtualMemory(long capabilities) {
    if ((capabilities & OpenCL.CL_DEVICE_SVM_FINE_GRAIN_SYSTEM) != 0) {
      return SharedVirtualMemory.FINE_SYSTEM;
    }
    if ((capabilities & OpenCL.CL_DEVICE_SVM_FINE_GRAIN_BUFFER) != 0) {
      return SharedVirtualMemory.FINE_BUFFERS;
    }
    return capabilities == 0 ? SharedVirtualMemory.NONE : SharedVirtualMemory.COARSE_BUFFERS;
  }

  private static String text(int device, int property) {
    return Native.deviceText(device, property).strip();
  }

  private static long number(int device, int property) {
    return Native.deviceNumber(device, property);
  }
}
