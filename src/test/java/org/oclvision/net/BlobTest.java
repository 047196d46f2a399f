package org.oclvision.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.FloatBuffer;
import java.util.Arrays;
import org.bytedeco.javacpp.IntPointer;
import org.bytedeco.opencl._cl_context;
import org.bytedeco.opencl._cl_mem;
import org.bytedeco.opencl.global.OpenCL;
import org.oclvision.Accelerator;
import org.oclvision.ChannelOrder;
import org.oclvision.ComputeProgram;
import org.oclvision.HostImage;
import org.oclvision.OpenClInterop;
import org.oclvision.PixelFormat;
import org.oclvision.WorkSize;
import org.oclvision.tensor.Normalization;
import org.oclvision.tensor.PlanarTensor;
import org.oclvision.testing.TestDevices;
import org.testng.annotations.Test;

public class BlobTest {
  private static final int PLANE = 46 * 46;

  private final Accelerator accelerator = TestDevices.best();

  /** https://github.com/BVLC/caffe/issues/6422: most of these channels start off any alignment. */
  @Test
  public void everyChannelIsAViewToScaleAndToGiveToAKernel() {
    float[] values = new float[57 * PLANE];
    for (int channel = 0; channel < 57; channel++) {
      Arrays.fill(values, channel * PLANE, (channel + 1) * PLANE, channel);
    }
    try (Blob maps = Blob.upload(accelerator, values, 1, 57, 46, 46);
        ComputeProgram program =
            accelerator.compile(
                "kernel void add(global float* x) { x[get_global_id(0)] += 100; }")) {
      maps.channel(1).scale(2);
      Arrays.fill(values, PLANE, 2 * PLANE, 2);
      assertThat(maps.toArray()).isEqualTo(values);
      for (int channel = 0; channel < 57; channel++) {
        program.kernel("add").run(WorkSize.of(PLANE), maps.channel(channel));
        Arrays.fill(values, channel * PLANE, (channel + 1) * PLANE, values[channel * PLANE] + 100);
        assertThat(maps.hostData()).isEqualTo(FloatBuffer.wrap(values));
      }
      assertThat(maps.channel(56).shape()).containsExactly(1, 1, 46, 46);
      assertThat(maps.channel(56).toArray()).hasSize(PLANE).containsOnly(156);
    }
  }

  @Test
  public void hostAndDeviceKeepInStep() {
    try (Blob blob = Tensor.counting(2, 2).upload(accelerator)) {
      blob.item(1).mutableHostData().put(0, 30);
      blob.channel(0).scale(2);
      assertThat(blob.hostData()).isEqualTo(FloatBuffer.wrap(new float[] {2, 2, 60, 4}));
      assertThat(blob.hostData().isReadOnly()).isTrue();

      PlanarTensor kept = blob.deviceData();
      assertThat(blob.hostData().get(1)).isEqualTo(2);
      kept.scale(10);
      assertThat(blob.reshape(4).hostData().get(1)).isEqualTo(20);

      blob.mutableHostData().put(3, 7);
      assertThat(blob.toArray()).containsExactly(20, 20, 600, 7);
      assertThatThrownBy(blob.channel(0)::hostData).hasMessageContaining("take item(n) first");
    }
  }

  @Test
  public void onlyWhatIsOutOfDateIsTransferred() {
    try (Blob blob = Tensor.counting(4).upload(accelerator)) {
      assertThat(accelerator.time(blob::hostData).stages()).containsOnlyKeys("download");
      assertThat(accelerator.time(blob::mutableHostData).stages()).isEmpty();
      assertThat(accelerator.time(blob::deviceData).stages()).containsOnlyKeys("upload");
      assertThat(accelerator.time(blob::deviceData).stages()).isEmpty();
    }
  }

  @Test
  public void aDevicePointerIsAdoptedWithoutACopy() {
    Blob ours = Tensor.counting(1, 2, 1, 2).upload(accelerator);
    try (Blob adopted = Blob.adopt(accelerator, ours.devicePointer(), 3)) {
      adopted.scale(2);
      assertThat(ours.toArray()).containsExactly(2, 4, 6, 4);
      assertThatThrownBy(ours.channel(1)::devicePointer).isInstanceOf(IllegalStateException.class);
      ours.close();
      assertThat(adopted.hostData()).isEqualTo(FloatBuffer.wrap(new float[] {2, 4, 6}));
    }
  }

  @Test
  public void aForeignBufferIsRetained() {
    _cl_context context = OpenClInterop.retainContext(accelerator);
    _cl_mem foreign =
        OpenCL.clCreateBuffer(context, OpenCL.CL_MEM_READ_WRITE, 16, null, (IntPointer) null);
    OpenCL.clReleaseContext(context);
    assertThatThrownBy(() -> Blob.adopt(accelerator, foreign.address(), 5))
        .isInstanceOf(IllegalArgumentException.class);
    try (Blob blob = Blob.adopt(accelerator, foreign.address(), 2, 2)) {
      assertThat(blob.devicePointer()).isEqualTo(foreign.address());
      OpenCL.clReleaseMemObject(foreign);
      blob.write(new float[] {1, 2, 3, 4});
      assertThat(blob.channel(1).toArray()).containsExactly(2, 4);
    }
  }

  @Test
  public void anImageFillsAnItem() {
    try (Blob blob = Blob.upload(accelerator, new float[6], 2, 3, 1, 1)) {
      HostImage pixel = HostImage.of(new byte[] {10, 20, 30}, 1, 1, PixelFormat.BGR8);
      blob.write(1, pixel, Normalization.to(ChannelOrder.RGB).mean(10).scale(0.5f));
      assertThat(blob.toArray()).containsExactly(0, 0, 0, 10, 5, 0);
    }
  }

  @Test
  public void misuseIsRefused() {
    assertThatThrownBy(() -> Blob.allocate(accelerator, 1, 0)).hasMessageContaining("positive");
    assertThatThrownBy(() -> Blob.allocate(accelerator, 1 << 20, 1 << 20))
        .isInstanceOf(IllegalArgumentException.class);
    Blob blob = Blob.allocate(accelerator, 2, 3);
    assertThatThrownBy(() -> blob.reshape(5)).hasMessage("a Blob of 2x3 cannot become 5");
    assertThatThrownBy(() -> blob.channel(3)).isInstanceOf(IndexOutOfBoundsException.class);
    Blob view = blob.item(0);
    blob.close();
    blob.close();
    assertThatThrownBy(view::toArray).isInstanceOf(IllegalStateException.class);
    assertThatThrownBy(view::hostData).isInstanceOf(IllegalStateException.class);
  }
}
