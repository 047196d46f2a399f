package org.oclvision.opencv;

import java.util.stream.LongStream;
import org.bytedeco.opencv.opencv_core.Context;
import org.bytedeco.opencv.opencv_core.Device;
import org.bytedeco.opencv.opencv_core.OpenCLExecutionContext;
import org.oclvision.internal.Call;
import org.oclvision.internal.ForeignMemory;
import org.oclvision.internal.Session;
import org.oclvision.internal.bindings.Native;

/** OpenCV's side of one accelerator: our context, and one queue that all attached threads use. */
final class OpenCvContext {
  private final OpenCLExecutionContext execution;
  private final long queue;

  private OpenCvContext(Session session, Call call) {
    long handle = Native.deviceHandle(session.device().index());
    try (Context context =
        Context.fromHandle(ForeignMemory.pointer(Native.contextHandle(call.context())))) {
      // OpenCV takes only the context's own object for the device.
      Device device =
          LongStream.range(0, context.ndevices())
              .mapToObj(context::device)
              .filter(listed -> listed.ptr().address() == handle)
              .findFirst()
              .orElseThrow();
      execution = OpenCLExecutionContext.create(context, device);
    }
    // Keeps the caller's PointerScope from freeing it.
    execution.retainReference();
    session.atClose(execution::deallocate);
    queue = queueOf(execution);
    Native.addPeerQueue(call.context(), queue);
  }

  static OpenCvContext attachThread(Session session) {
    return session.call(
        "attaching OpenCV",
        call -> {
          OpenCvContext context =
              session.attachment(OpenCvContext.class, () -> new OpenCvContext(session, call));
          context.bind();
          return context;
        });
  }

  /** Attaches this thread for some work, and then gives it back the context that it had, if any. */
  void whileAttached(Runnable work) {
    try (OpenCLExecutionContext previous =
        new OpenCLExecutionContext(OpenCLExecutionContext.getCurrentRef())) {
      execution.bind();
      try {
        work.run();
      } finally {
        if (!previous.empty()) {
          previous.bind();
        }
      }
    }
  }

  private void bind() {
    // Unlike getCurrent, this does not make OpenCV open a device of its own.
    OpenCLExecutionContext current = OpenCLExecutionContext.getCurrentRef();
    if (!current.empty() && queueOf(current) != queue) {
      // What the thread enqueued so far is in order with nothing that it enqueues from now on.
      current.getQueue().finish();
    }
    execution.bind();
  }

  private static long queueOf(OpenCLExecutionContext execution) {
    return execution.getQueue().ptr().address();
  }
}
