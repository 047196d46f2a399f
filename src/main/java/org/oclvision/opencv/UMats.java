package org.oclvision.opencv;

import static org.bytedeco.opencv.global.opencv_core.ACCESS_RW;

import org.bytedeco.javacpp.Pointer;
import org.bytedeco.opencl._cl_mem;
import org.bytedeco.opencl.global.OpenCL;
import org.bytedeco.opencv.global.opencv_core;
import org.bytedeco.opencv.opencv_core.Rect;
import org.bytedeco.opencv.opencv_core.UMat;
import org.oclvision.Accelerator;
import org.oclvision.DeviceImage;
import org.oclvision.OpenClInterop;
import org.oclvision.PixelFormat;
import org.oclvision.internal.DevicePixels;
import org.oclvision.internal.Handles;
import org.oclvision.internal.Internals;
import org.oclvision.internal.Lender;
import org.oclvision.internal.Session;
import org.oclvision.internal.SharedMemory;
import org.oclvision.internal.Uninterrupted;
import org.oclvision.internal.launch.Arguments;

/**
 * Shares device memory with OpenCV's {@code UMat}, both ways and without copies.
 *
 * <p>OpenCV chooses its OpenCL context for each thread. Every method here attaches the calling
 * thread to the accelerator; OpenCV's calls on attached threads and the library's calls then keep
 * their order on shared memory, with no need to wait for either.
 */
public final class UMats {
  static {
    Uninterrupted.load(opencv_core.class);
  }

  private UMats() {}

  /**
   * Makes OpenCV work on the accelerator's context from now on, on this thread. Call it before this
   * thread makes a {@code UMat} to share, or gives a shared one to OpenCV. Cheap to repeat.
   */
  public static void attach(Accelerator accelerator) {
    OpenCvContext.attachThread(Internals.session(accelerator));
  }

  /**
   * Views a matrix or sub-matrix as grey, grey and alpha, BGR or BGRA. The view holds a reference
   * to the data until it is closed, so the matrix may be closed first.
   *
   * @throws IllegalArgumentException if the matrix was made on a thread that was not attached
   */
  public static DeviceImage view(Accelerator accelerator, UMat matrix) {
    Session session = Internals.session(accelerator);
    OpenCvContext context = OpenCvContext.attachThread(session);
    Mats.requireImage("UMat", matrix, matrix::empty, matrix::dims);
    PixelFormat format = PixelFormat.of(matrix.channels(), Mats.sampleType(matrix.depth()));
    if (matrix.u().tempUMat()) {
      throw new IllegalArgumentException(
          "the UMat is only a Mat's stand-in from getUMat; use Mats.view on that Mat");
    }
    Pointer handle = matrix.u().handle();
    if (Pointer.isNull(handle) || !SharedMemory.isInContextOf(session, new _cl_mem(handle))) {
      throw new IllegalArgumentException(
          "the UMat is not in this accelerator's context; call UMats.attach on the thread that makes it");
    }
    Loan loan = new Loan(context, matrix);
    try {
      return new SharedMemory(session, new _cl_mem(handle))
          .adoptImage(matrix.offset(), matrix.cols(), matrix.rows(), format, matrix.step(), loan);
    } catch (RuntimeException e) {
      loan.afterClose();
      throw e;
    }
  }

  /**
   * Views an image or region as a matrix, with the channels in the image's order. The matrix holds
   * a reference to the memory until it is closed, so the image may be closed first.
   */
  public static UMat view(DeviceImage image) {
    DevicePixels pixels = Arguments.memoryOf(image);
    int stride = pixels.stride();
    int pixelBytes = pixels.pixelBytes();
    int firstByte = pixels.offset() % stride;
    int firstRow = pixels.offset() / stride;
    OpenCvContext.attachThread(pixels.memory().session());
    _cl_mem memory = OpenClInterop.retainMemory(image);
    // OpenCV takes only whole buffers of dense rows, so the image becomes a sub-matrix of one.
    try (UMat whole = new UMat();
        Rect part = new Rect(firstByte / pixelBytes, firstRow, pixels.width(), pixels.height())) {
      int rows = firstRow + pixels.height();
      if (stride % pixelBytes != 0
          || firstByte % pixelBytes != 0
          || firstByte + pixels.rowBytes() > stride
          || (long) rows * stride > Handles.info(memory, OpenCL.CL_MEM_SIZE)) {
        throw new IllegalArgumentException(
            "a UMat needs a rectangle of a buffer of whole rows of whole pixels; copy this adopted image first");
      }
      int type = Mats.typeOf(image.format().sampleType(), image.format().channels());
      opencv_core.convertFromBuffer(memory, stride, rows, stride / pixelBytes, type, whole);
      return new UMat(whole, part);
    } finally {
      OpenCL.clReleaseMemObject(memory);
    }
  }

  /**
   * A reference to the cl_mem would not do: OpenCV gives a freed matrix's buffer to the next one.
   */
  private static final class Loan implements Lender {
    private final OpenCvContext context;
    private final UMat reference;

    Loan(OpenCvContext context, UMat matrix) {
      this.context = context;
      reference = new UMat(matrix);
      // Keeps the caller's PointerScope from freeing it.
      reference.retainReference();
    }

    /**
     * OpenCV may keep a copy on the host, which this uploads if it is newer and then marks stale.
     */
    @Override
    public synchronized void beforeUse() {
      if (reference.u().refcount() != 0) {
        throw new IllegalStateException(
            "a Mat from the UMat's getMat is still open; close it first");
      }
      if (reference.u().deviceCopyObsolete()) {
        context.whileAttached(() -> reference.handle(ACCESS_RW));
      } else {
        reference.handle(ACCESS_RW);
      }
    }

    @Override
    public void afterClose() {
      reference.deallocate();
    }
  }
}
