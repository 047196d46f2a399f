package org.oclvision;

import org.bytedeco.opencl._cl_command_queue;
import org.bytedeco.opencl._cl_context;
import org.bytedeco.opencl._cl_device_id;
import org.bytedeco.opencl._cl_mem;
import org.bytedeco.opencl.global.OpenCL;
import org.oclvision.internal.DeviceElements;
import org.oclvision.internal.ForeignMemory;
import org.oclvision.internal.Handles;
import org.oclvision.internal.Internals;
import org.oclvision.internal.Lender;
import org.oclvision.internal.Session;
import org.oclvision.internal.SharedMemory;
import org.oclvision.internal.bindings.Native;
import org.oclvision.internal.launch.Arguments;

/**
 * Shares contexts, queues and memory with code that uses JavaCPP's OpenCL preset, without copies.
 *
 * <p>A {@code retain} method adds a reference that you must release. An {@code adopt} method takes
 * a reference of its own, so you may release yours at once. A handle that you pass is taken on
 * trust: one that was already released can crash the JVM.
 *
 * <p>Commands that you enqueue on the accelerator's queue keep their order with the library's calls
 * on shared memory. On any other queue, call {@link Accelerator#finish()} before your commands and
 * {@code clFinish} after them.
 */
public final class OpenClInterop {
  private OpenClInterop() {}

  /** Root devices have no reference count. */
  public static _cl_device_id deviceId(ComputeDevice device) {
    return new _cl_device_id(ForeignMemory.pointer(Native.deviceHandle(device.index())));
  }

  /** Release it with {@code clReleaseContext}. */
  public static _cl_context retainContext(Accelerator accelerator) {
    return Internals.session(accelerator)
        .call(
            "handing out the context",
            call -> {
              _cl_context context =
                  new _cl_context(ForeignMemory.pointer(Native.contextHandle(call.context())));
              Handles.check(OpenCL.clRetainContext(context), "clRetainContext");
              return context;
            });
  }

  /** The in-order queue of the library's kernels. Release it with {@code clReleaseCommandQueue}. */
  public static _cl_command_queue retainQueue(Accelerator accelerator) {
    return Internals.session(accelerator)
        .call(
            "handing out the queue",
            call -> {
              _cl_command_queue queue =
                  new _cl_command_queue(ForeignMemory.pointer(Native.queueHandle(call.context())));
              Handles.check(OpenCL.clRetainCommandQueue(queue), "clRetainCommandQueue");
              return queue;
            });
  }

  /**
   * The whole buffer or Image2D in which the data lies, from {@link #offsetOf} on. Release it with
   * {@code clReleaseMemObject}.
   */
  public static _cl_mem retainMemory(DeviceData data) {
    return SharedMemory.retain(Arguments.memoryOf(data));
  }

  /** Where the data starts in its {@code cl_mem}, in bytes. */
  public static int offsetOf(DeviceData data) {
    return Arguments.memoryOf(data).offset();
  }

  /** An accelerator on your context, with queues of its own. The options' device is ignored. */
  public static Accelerator adopt(
      _cl_context context, _cl_device_id device, AcceleratorOptions options) {
    Handles.require(context, "cl_context");
    Handles.require(device, "cl_device_id");
    return new Accelerator(Session.adopt(listed(device.address()), options, context.address(), 0));
  }

  /**
   * An accelerator that runs its kernels on your in-order queue, and so on that queue's context and
   * device. The options' device is ignored.
   */
  public static Accelerator adopt(_cl_command_queue queue, AcceleratorOptions options) {
    Handles.require(queue, "cl_command_queue");
    if ((Handles.info(queue, OpenCL.CL_QUEUE_PROPERTIES)
            & OpenCL.CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
        != 0) {
      throw new IllegalArgumentException(
          "an out-of-order queue cannot be adopted; adopt its context");
    }
    ComputeDevice device = listed(Handles.info(queue, OpenCL.CL_QUEUE_DEVICE));
    long context = Handles.info(queue, OpenCL.CL_QUEUE_CONTEXT);
    return new Accelerator(Session.adopt(device, options, context, queue.address()));
  }

  /** Views the whole of a buffer or sub-buffer of the accelerator's context. Close the result. */
  public static DeviceBuffer adoptBuffer(
      Accelerator accelerator, _cl_mem memory, ElementType elementType) {
    SharedMemory shared = new SharedMemory(Internals.session(accelerator), memory);
    int length = DeviceElements.checkedCount(elementType, shared.bytes() / elementType.bytes());
    return new DeviceBuffer(
        new DeviceElements(shared.adoptElements(length, elementType.bytes()), elementType), true);
  }

  /**
   * Views rows in a buffer or sub-buffer of the accelerator's context. Offset and stride are in
   * bytes. Close the result.
   */
  public static DeviceImage adoptImage(
      Accelerator accelerator,
      _cl_mem memory,
      long offset,
      int width,
      int height,
      PixelFormat format,
      int rowStride) {
    return new SharedMemory(Internals.session(accelerator), memory)
        .adoptImage(offset, width, height, format, rowStride, Lender.NONE);
  }

  private static ComputeDevice listed(long handle) {
    return Accelerator.devices().stream()
        .filter(device -> Native.deviceHandle(device.index()) == handle)
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "the device is none of Accelerator.devices(); a sub-device cannot be adopted"));
  }
}
