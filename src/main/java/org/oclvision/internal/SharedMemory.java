package org.oclvision.internal;

import org.bytedeco.opencl._cl_mem;
import org.bytedeco.opencl.global.OpenCL;
import org.oclvision.DeviceImage;
import org.oclvision.PixelFormat;
import org.oclvision.internal.bindings.Memory;
import org.oclvision.internal.bindings.Native;

/** A cl_mem that another library also uses: checked, and then adopted. */
public final class SharedMemory {
  /** What kernels/common/image.h promises. */
  private static final int BUFFER_ALIGNMENT = 16;

  private final Session session;
  private final long bytes;

  /** A sub-buffer stands for its parent, in which overlaps show and from which parts can be cut. */
  private final _cl_mem whole;

  private final long origin;

  /** Checks that the memory is a buffer that this session's kernels can use. */
  public SharedMemory(Session session, _cl_mem memory) {
    Handles.require(memory, "cl_mem");
    if (!isInContextOf(session, memory)) {
      throw new IllegalArgumentException(
          "the cl_mem belongs to another context than the accelerator's");
    }
    if (Handles.info(memory, OpenCL.CL_MEM_TYPE) != OpenCL.CL_MEM_OBJECT_BUFFER) {
      throw new IllegalArgumentException(
          "the cl_mem is an OpenCL image; only buffers can be adopted");
    }
    long parent = Handles.info(memory, OpenCL.CL_MEM_ASSOCIATED_MEMOBJECT);
    this.session = session;
    this.bytes = Handles.info(memory, OpenCL.CL_MEM_SIZE);
    this.whole = parent == 0 ? memory : new _cl_mem(ForeignMemory.pointer(parent));
    this.origin = Handles.info(memory, OpenCL.CL_MEM_OFFSET);
    if (Handles.info(whole, OpenCL.CL_MEM_HOST_PTR) % BUFFER_ALIGNMENT != 0) {
      throw new IllegalArgumentException(
          "the cl_mem's host memory must start on a multiple of 16 bytes");
    }
  }

  /** Whether this session's queues can use the memory. */
  public static boolean isInContextOf(Session session, _cl_mem memory) {
    long context = session.call("adopting memory", call -> Native.contextHandle(call.context()));
    return Handles.info(memory, OpenCL.CL_MEM_CONTEXT) == context;
  }

  /** The handle, with a reference for the caller. */
  public static _cl_mem retain(DevicePixels pixels) {
    Resource<Memory> resource = pixels.memory();
    return resource
        .session()
        .call(
            "handing out memory",
            call -> {
              _cl_mem memory = new _cl_mem(ForeignMemory.pointer(call.use(resource).share()));
              resource.sharedAs(memory.address());
              Handles.check(OpenCL.clRetainMemObject(memory), "clRetainMemObject");
              return memory;
            });
  }

  public long bytes() {
    return bytes;
  }

  /** One row, from the start. */
  public DevicePixels adoptElements(int count, int elementBytes) {
    int rowBytes = count * elementBytes;
    return new DevicePixels(
        adopt(rowBytes, Lender.NONE, "device buffer"),
        (int) origin,
        count,
        1,
        rowBytes,
        elementBytes);
  }

  /** The lender hears of the close only if this returns. */
  public DeviceImage adoptImage(
      long offset, int width, int height, PixelFormat format, long stride, Lender lender) {
    int span = Pixels.checkedSpan(width, height, stride, format.bytesPerPixel());
    if (offset < 0 || offset > bytes - span) {
      throw new IllegalArgumentException(
          "an image of %s bytes at offset %s is not inside a cl_mem of %s"
              .formatted(span, offset, bytes));
    }
    if ((offset | stride) % format.sampleType().bytes() != 0) {
      throw new IllegalArgumentException(
          "an offset of %s and a stride of %s split a %s sample"
              .formatted(offset, stride, format.sampleType()));
    }
    Resource<Memory> memory = adopt(offset + span, lender, "device image");
    return Internals.deviceImage(
        new DevicePixels(
            memory, (int) (origin + offset), width, height, (int) stride, format.bytesPerPixel()),
        format);
  }

  private Resource<Memory> adopt(long end, Lender lender, String description) {
    if (origin + end > Pixels.MAX_BYTES) {
      throw new IllegalArgumentException(
          "only the first " + Pixels.MAX_BYTES + " bytes of a buffer can be adopted");
    }
    Resource<Memory> memory =
        session.call(
            "adopting memory",
            call ->
                call.borrowFrom(
                    lender, Memory.adopt(call.context(), whole.address()), description));
    memory.sharedAs(whole.address());
    return memory;
  }
}
