package org.oclvision.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.bytedeco.javacpp.FloatPointer;
import org.bytedeco.javacpp.IntPointer;
import org.bytedeco.javacpp.LongPointer;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.javacpp.PointerPointer;
import org.bytedeco.opencl._cl_command_queue;
import org.bytedeco.opencl._cl_context;
import org.bytedeco.opencl._cl_device_id;
import org.bytedeco.opencl._cl_event;
import org.bytedeco.opencl._cl_mem;
import org.bytedeco.opencl.global.OpenCL;
import org.oclvision.OpenClInterop;

/** Another library: a context, a queue and buffers made with the OpenCL preset alone. */
public final class RawOpenCl implements AutoCloseable {
  private static final IntPointer NO_STATUS = null;
  private static final PointerPointer<_cl_event> NO_EVENTS = null;

  private final Deque<Pointer> made = new ArrayDeque<>();
  public final _cl_device_id device = OpenClInterop.deviceId(TestDevices.best().device());
  public final _cl_context context =
      keep(
          OpenCL.clCreateContext(
              null, 1, new PointerPointer<>(1).put(device), null, null, NO_STATUS));
  public final _cl_command_queue queue = queueWith(0).orElseThrow();

  /** Empty if the device has no such queues. */
  public Optional<_cl_command_queue> queueWith(long properties) {
    return Optional.ofNullable(OpenCL.clCreateCommandQueue(context, device, properties, NO_STATUS))
        .map(this::keep);
  }

  public _cl_mem buffer(long access, float[] values) {
    try (FloatPointer host = new FloatPointer(values)) {
      long flags = access | OpenCL.CL_MEM_COPY_HOST_PTR;
      return keep(OpenCL.clCreateBuffer(context, flags, 4L * values.length, host, NO_STATUS));
    }
  }

  public _cl_mem subBuffer(_cl_mem whole, int firstFloat, int floats) {
    try (LongPointer region = new LongPointer(4L * firstFloat, 4L * floats)) {
      int type = OpenCL.CL_BUFFER_CREATE_TYPE_REGION;
      return keep(OpenCL.clCreateSubBuffer(whole, 0, type, region, NO_STATUS));
    }
  }

  /** Does not wait. */
  public void fill(_cl_mem memory, float value, int floats) {
    try (FloatPointer word = new FloatPointer(new float[] {value})) {
      check(OpenCL.clEnqueueFillBuffer(queue, memory, word, 4, 0, 4L * floats, 0, NO_EVENTS, null));
    }
  }

  public static float[] read(_cl_command_queue queue, _cl_mem memory, int floats) {
    try (FloatPointer host = new FloatPointer(floats)) {
      check(OpenCL.clEnqueueReadBuffer(queue, memory, 1, 0, 4L * floats, host, 0, NO_EVENTS, null));
      float[] values = new float[floats];
      host.get(values);
      return values;
    }
  }

  /** Width and height. */
  public static long[] imageSize(_cl_mem image) {
    try (LongPointer size = new LongPointer(2)) {
      check(OpenCL.clGetImageInfo(image, OpenCL.CL_IMAGE_WIDTH, 8, size, null));
      check(OpenCL.clGetImageInfo(image, OpenCL.CL_IMAGE_HEIGHT, 8, size.getPointer(1), null));
      return new long[] {size.get(0), size.get(1)};
    }
  }

  public static int references(Pointer handle) {
    try (IntPointer count = new IntPointer(1)) {
      if (handle instanceof _cl_mem memory) {
        check(OpenCL.clGetMemObjectInfo(memory, OpenCL.CL_MEM_REFERENCE_COUNT, 4, count, null));
      } else if (handle instanceof _cl_context owner) {
        check(OpenCL.clGetContextInfo(owner, OpenCL.CL_CONTEXT_REFERENCE_COUNT, 4, count, null));
      } else {
        int property = OpenCL.CL_QUEUE_REFERENCE_COUNT;
        check(OpenCL.clGetCommandQueueInfo((_cl_command_queue) handle, property, 4, count, null));
      }
      return count.get();
    }
  }

  /** A driver drops the references of a command a little after that has finished. */
  public static void awaitReferences(Pointer handle, int expected) {
    for (int attempt = 0; attempt < 500 && references(handle) != expected; attempt++) {
      LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
    }
    assertThat(references(handle)).isEqualTo(expected);
  }

  public static void release(Pointer... handles) {
    for (Pointer handle : handles) {
      if (handle instanceof _cl_mem memory) {
        check(OpenCL.clReleaseMemObject(memory));
      } else if (handle instanceof _cl_context owner) {
        check(OpenCL.clReleaseContext(owner));
      } else {
        check(OpenCL.clReleaseCommandQueue((_cl_command_queue) handle));
      }
    }
  }

  @Override
  public void close() {
    release(made.toArray(Pointer[]::new));
    made.clear();
  }

  private <T extends Pointer> T keep(T handle) {
    made.push(handle);
    return handle;
  }

  private static void check(int status) {
    assertThat(status).isEqualTo(OpenCL.CL_SUCCESS);
  }
}
