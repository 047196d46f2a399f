package org.oclvision.internal;

import java.util.function.ToIntFunction;
import org.bytedeco.javacpp.LongPointer;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.opencl._cl_command_queue;
import org.bytedeco.opencl._cl_mem;
import org.bytedeco.opencl.global.OpenCL;

/** Asks the driver about handles of the OpenCL preset. */
public final class Handles {
  private Handles() {}

  /** Refuses a handle that a failed clCreate call returned. */
  public static void require(Pointer handle, String kind) {
    if (Pointer.isNull(handle)) {
      throw new IllegalArgumentException("the " + kind + " is null");
    }
  }

  /** A property that is a number or a handle. */
  public static long info(_cl_command_queue queue, int property) {
    return number(
        "clGetCommandQueueInfo",
        value -> OpenCL.clGetCommandQueueInfo(queue, property, Long.BYTES, value, null));
  }

  /** A property that is a number or a handle. */
  public static long info(_cl_mem memory, int property) {
    return number(
        "clGetMemObjectInfo",
        value -> OpenCL.clGetMemObjectInfo(memory, property, Long.BYTES, value, null));
  }

  /** Refuses a handle that the driver refuses. */
  public static void check(int status, String function) {
    if (status != OpenCL.CL_SUCCESS) {
      throw new IllegalArgumentException(
          function + " gave " + NativeErrors.statusName(status) + " for the handle");
    }
  }

  /** A narrower property fills the low bytes, as all our platforms are little-endian. */
  private static long number(String function, ToIntFunction<LongPointer> query) {
    try (LongPointer value = new LongPointer(new long[] {0})) {
      check(query.applyAsInt(value), function);
      return value.get();
    }
  }
}
