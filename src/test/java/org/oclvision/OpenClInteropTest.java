package org.oclvision;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.bytedeco.opencl.global.OpenCL.CL_MEM_OBJECT_IMAGE2D;
import static org.bytedeco.opencl.global.OpenCL.CL_MEM_READ_ONLY;
import static org.bytedeco.opencl.global.OpenCL.CL_MEM_READ_WRITE;
import static org.bytedeco.opencl.global.OpenCL.CL_MEM_TYPE;
import static org.bytedeco.opencl.global.OpenCL.CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
import static org.oclvision.ElementType.FLOAT32;
import static org.oclvision.testing.RawOpenCl.awaitReferences;
import static org.oclvision.testing.RawOpenCl.references;
import static org.oclvision.testing.RawOpenCl.release;
import static org.oclvision.testing.Refusals.refused;
import static org.oclvision.testing.TestArrays.counting;

import org.bytedeco.opencl._cl_command_queue;
import org.bytedeco.opencl._cl_context;
import org.bytedeco.opencl._cl_mem;
import org.oclvision.internal.Handles;
import org.oclvision.tensor.ImageTensor;
import org.oclvision.tensor.PlanarTensor;
import org.oclvision.tensor.Precision;
import org.oclvision.tensor.TensorShape;
import org.oclvision.testing.RawOpenCl;
import org.oclvision.testing.TestDevices;
import org.testng.SkipException;
import org.testng.annotations.Test;

public class OpenClInteropTest {
  private static final AcceleratorOptions DEFAULTS = AcceleratorOptions.builder().build();

  @Test
  public void whatIsHandedOutHasOneMoreReferenceAndOutlivesTheAccelerator() {
    Accelerator gpu = Accelerator.open();
    DeviceBuffer buffer = gpu.upload(counting(8));
    _cl_mem memory = OpenClInterop.retainMemory(buffer);
    _cl_command_queue queue = OpenClInterop.retainQueue(gpu);
    _cl_context context = OpenClInterop.retainContext(gpu);
    assertThat(OpenClInterop.retainMemory(buffer.slice(2, 1)).address())
        .isEqualTo(memory.address());
    assertThat(OpenClInterop.offsetOf(buffer.slice(2, 1))).isEqualTo(8);
    gpu.close();

    assertThatIllegalStateException().isThrownBy(() -> OpenClInterop.retainQueue(gpu));
    assertThatIllegalStateException().isThrownBy(() -> OpenClInterop.retainMemory(buffer));
    awaitReferences(memory, 2);
    assertThat(RawOpenCl.read(queue, memory, 8)).isEqualTo(counting(8));
    release(memory, memory);
    awaitReferences(queue, 1);
    release(queue);
    awaitReferences(context, 1);
    release(context);
  }

  @Test
  public void anAdoptedContextAndQueueGetBackTheirCounts() {
    try (RawOpenCl raw = new RawOpenCl()) {
      int contexts = references(raw.context);
      try (Accelerator onContext = OpenClInterop.adopt(raw.context, raw.device, DEFAULTS);
          Accelerator onQueue = OpenClInterop.adopt(raw.queue, DEFAULTS)) {
        assertThat(onQueue.device()).isEqualTo(TestDevices.best().device());
        _cl_context context = OpenClInterop.retainContext(onContext);
        _cl_command_queue queue = OpenClInterop.retainQueue(onQueue);
        assertThat(context.address()).isEqualTo(raw.context.address());
        assertThat(queue.address()).isEqualTo(raw.queue.address());
        release(context, queue);
        assertThat(doubled(onContext.upload(counting(3)))).containsExactly(0, 2, 4);
        assertThat(doubled(onQueue.upload(counting(3)))).containsExactly(0, 2, 4);
      }
      awaitReferences(raw.queue, 1);
      awaitReferences(raw.context, contexts);
    }
  }

  @Test
  public void theCallerMayReleaseWhatWasAdoptedAtOnce() {
    RawOpenCl raw = new RawOpenCl();
    _cl_mem memory = raw.buffer(CL_MEM_READ_WRITE, counting(3));
    try (Accelerator gpu = OpenClInterop.adopt(raw.queue, DEFAULTS)) {
      DeviceBuffer first = OpenClInterop.adoptBuffer(gpu, memory, FLOAT32);
      DeviceBuffer second = OpenClInterop.adoptBuffer(gpu, memory, FLOAT32);
      awaitReferences(memory, 3);
      first.close();
      first.close();
      awaitReferences(memory, 2);
      raw.close();
      assertThat(doubled(second)).containsExactly(0, 2, 4);
    }
  }

  @Test
  public void commandsOnTheSharedQueueKeepTheirOrderWithOurs() {
    try (RawOpenCl raw = new RawOpenCl();
        Accelerator gpu = OpenClInterop.adopt(raw.queue, DEFAULTS);
        PlanarTensor tensor = PlanarTensor.allocate(gpu, TensorShape.nchw(1, 1, 1, 4099))) {
      _cl_mem memory = OpenClInterop.retainMemory(tensor);
      for (int round = 1; round <= 20; round++) {
        raw.fill(memory, round, 4099);
        assertThat(tensor.toArray()).containsOnly(round);
        raw.fill(memory, -round, 4099);
        tensor.scale(3);
        assertThat(RawOpenCl.read(raw.queue, memory, 4099)).containsOnly(-3 * round);
      }
      release(memory);
    }
  }

  @Test
  public void subBuffersAndPaddedRowsAreViewedInPlace() {
    try (RawOpenCl raw = new RawOpenCl();
        Accelerator gpu = OpenClInterop.adopt(raw.queue, DEFAULTS)) {
      int origin = gpu.device().alignmentBytes() / Float.BYTES;
      _cl_mem whole = raw.buffer(CL_MEM_READ_WRITE, new float[origin + 9]);
      _cl_mem part = raw.subBuffer(whole, origin, 8);
      try (DeviceBuffer buffer = OpenClInterop.adoptBuffer(gpu, part, FLOAT32);
          DeviceImage image =
              OpenClInterop.adoptImage(gpu, part, 4, 2, 2, PixelFormat.GRAY_FLOAT, 16)) {
        HostImage.of(new float[] {1, 2, 3, 4}, 2, 2, PixelFormat.GRAY_FLOAT).copyTo(image);
        assertThat(doubled(buffer)).containsExactly(0, 2, 4, 0, 0, 6, 8, 0);
        assertThat(RawOpenCl.read(raw.queue, whole, origin + 9))
            .endsWith(0, 2, 4, 0, 0, 6, 8, 0, 0);
      }
    }
  }

  @Test
  public void twoAdoptionsOfOneBufferAreKnownToOverlap() {
    try (RawOpenCl raw = new RawOpenCl();
        Accelerator gpu = OpenClInterop.adopt(raw.queue, DEFAULTS);
        DeviceBuffer own = gpu.upload(counting(5))) {
      _cl_mem memory = OpenClInterop.retainMemory(own);
      DeviceBuffer alias = OpenClInterop.adoptBuffer(gpu, memory, FLOAT32);
      release(memory);
      own.slice(0, 4).copyTo(alias.slice(1, 4));
      assertThat(own.toFloatArray()).containsExactly(0, 0, 1, 2, 3);
    }
  }

  @Test
  public void anImageTensorIsHandedOutAsAnImage2d() {
    Accelerator gpu = TestDevices.best();
    if (!gpu.device().hasImages()) {
      throw new SkipException("the device has no images");
    }
    try (ImageTensor tensor =
        ImageTensor.allocate(gpu, TensorShape.nhwc(2, 3, 4, 8), Precision.FLOAT32)) {
      _cl_mem image = OpenClInterop.retainMemory(tensor);
      assertThat(Handles.info(image, CL_MEM_TYPE)).isEqualTo(CL_MEM_OBJECT_IMAGE2D);
      assertThat(RawOpenCl.imageSize(image)).containsExactly(8, 6);
      refused(() -> OpenClInterop.adoptBuffer(gpu, image, FLOAT32), "only buffers");
      release(image);
    }
  }

  @Test
  public void handlesThatDoNotFitAreRefusedAndKeepTheirCounts() {
    PixelFormat floats = PixelFormat.GRAY_FLOAT;
    try (RawOpenCl raw = new RawOpenCl();
        Accelerator gpu = OpenClInterop.adopt(raw.queue, DEFAULTS)) {
      _cl_mem memory = raw.buffer(CL_MEM_READ_ONLY, counting(8));
      refused(
          () -> OpenClInterop.adoptBuffer(TestDevices.best(), memory, FLOAT32), "another context");
      refused(() -> OpenClInterop.adoptBuffer(gpu, new _cl_mem(), FLOAT32), "null");
      refused(() -> OpenClInterop.adopt(new _cl_command_queue(), DEFAULTS), "null");
      refused(() -> OpenClInterop.adoptImage(gpu, memory, 4, 4, 2, floats, 16), "not inside");
      refused(() -> OpenClInterop.adoptImage(gpu, memory, -4, 1, 1, floats, 4), "not inside");
      refused(() -> OpenClInterop.adoptImage(gpu, memory, 2, 1, 1, floats, 4), "split");
      refused(() -> OpenClInterop.adoptImage(gpu, memory, 0, 4, 2, floats, 12), "stride");
      refused(() -> OpenClInterop.retainMemory(() -> {}), "not one of oclvision's");
      raw.queueWith(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
          .ifPresent(queue -> refused(() -> OpenClInterop.adopt(queue, DEFAULTS), "out-of-order"));
      awaitReferences(memory, 1);

      DeviceBuffer readOnly = OpenClInterop.adoptBuffer(gpu, memory, FLOAT32);
      assertThatThrownBy(() -> doubled(readOnly)).hasMessageContaining("CL_MEM_READ_ONLY");
      assertThat(readOnly.toFloatArray()).isEqualTo(counting(8));
    }
  }

  private static float[] doubled(DeviceBuffer buffer) {
    PlanarTensor.of(buffer, TensorShape.nchw(1, 1, 1, buffer.length())).scale(2);
    return buffer.toFloatArray();
  }
}
