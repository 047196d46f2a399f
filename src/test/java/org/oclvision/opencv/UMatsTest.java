package org.oclvision.opencv;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.bytedeco.opencv.global.opencv_core.ACCESS_READ;
import static org.bytedeco.opencv.global.opencv_core.ACCESS_RW;
import static org.bytedeco.opencv.global.opencv_core.CV_16SC1;
import static org.bytedeco.opencv.global.opencv_core.CV_8UC1;
import static org.bytedeco.opencv.global.opencv_core.add;
import static org.bytedeco.opencv.global.opencv_core.useOpenCL;
import static org.oclvision.testing.RawOpenCl.awaitReferences;
import static org.oclvision.testing.RawOpenCl.release;
import static org.oclvision.testing.Refusals.refused;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicReference;
import org.bytedeco.javacpp.PointerScope;
import org.bytedeco.opencl._cl_context;
import org.bytedeco.opencl._cl_mem;
import org.bytedeco.opencv.opencv_core.Mat;
import org.bytedeco.opencv.opencv_core.Rect;
import org.bytedeco.opencv.opencv_core.UMat;
import org.bytedeco.opencv.opencv_core.UMatData;
import org.oclvision.Accelerator;
import org.oclvision.ComputeProgram;
import org.oclvision.DeviceImage;
import org.oclvision.HostImage;
import org.oclvision.OpenClInterop;
import org.oclvision.PixelFormat;
import org.oclvision.SampleType;
import org.oclvision.WorkSize;
import org.oclvision.testing.Concurrently;
import org.oclvision.testing.TestDevices;
import org.oclvision.testing.TestImages;
import org.testng.annotations.Test;

public class UMatsTest {
  private static final String INCREMENT =
      """
      #include <oclvision/image.h>
      kernel void increment(global uchar* pixels, Layout layout) {
        pixels[row_start(layout, get_global_id(1)) + get_global_id(0)] += 1;
      }
      """;

  @Test
  public void partsOfEveryFormatAreSharedBothWays() {
    Accelerator gpu = TestDevices.best();
    UMats.attach(gpu);
    for (SampleType samples : SampleType.values()) {
      for (int channels = 1; channels <= 4; channels++) {
        HostImage noise = TestImages.noise(13, 7, PixelFormat.of(channels, samples), channels);
        byte[] expected = noise.region(3, 2, 9, 5).copy().buffer().array();
        try (UMat whole = upload(noise);
            UMat part = new UMat(whole, new Rect(3, 2, 9, 5));
            DeviceImage theirs = UMats.view(gpu, part);
            DeviceImage image = gpu.upload(noise);
            UMat ours = UMats.view(image.region(3, 2, 9, 5))) {
          assertThat(theirs.format()).isEqualTo(noise.format());
          assertThat(theirs.download().buffer().array()).isEqualTo(expected);
          assertThat(bytesOf(ours)).isEqualTo(expected);
          assertThat(handleOf(theirs)).isEqualTo(whole.handle(ACCESS_READ).address());
          assertThat(ours.handle(ACCESS_READ).address()).isEqualTo(handleOf(image));
        }
      }
    }
  }

  @Test
  public void kernelsOfBothLibrariesAlternateOnAnyThreadWithoutWaiting() {
    Accelerator gpu = TestDevices.best();
    WorkSize size = WorkSize.of(64, 48);
    try (ComputeProgram program = gpu.compile(INCREMENT)) {
      Concurrently.run(
          4,
          thread -> {
            UMats.attach(gpu);
            assertThat(useOpenCL()).isTrue();
            boolean oursFirst = thread % 2 == 0;
            try (DeviceImage own = gpu.upload(filled(thread));
                UMat matrix = oursFirst ? UMats.view(own) : upload(filled(thread));
                DeviceImage image = oursFirst ? own : UMats.view(gpu, matrix)) {
              int expected = thread;
              for (int round = 0; round < 5; round++) {
                program.kernel("increment").run(size, image);
                add(matrix, matrix, matrix);
                expected = 2 * (expected + 1);
              }
              assertThat(image.download().toByteArray()).containsOnly(expected);
              program.kernel("increment").run(size, image);
              assertThat(bytesOf(matrix)).containsOnly(expected + 1);
            }
          });
    }
  }

  @Test
  public void aMatrixPassesFromThreadToThread() {
    Accelerator gpu = TestDevices.best();
    AtomicReference<UMat> matrix = new AtomicReference<>();
    AtomicReference<DeviceImage> image = new AtomicReference<>();
    onNewThread(
        () -> {
          UMats.attach(gpu);
          matrix.set(upload(filled(1)));
        });
    onNewThread(() -> image.set(UMats.view(gpu, matrix.get())));
    onNewThread(() -> filled(7).copyTo(image.get()));
    onNewThread(
        () -> {
          UMats.attach(gpu);
          add(matrix.get(), matrix.get(), matrix.get());
          matrix.get().close();
        });
    onNewThread(() -> assertThat(image.get().download().toByteArray()).containsOnly(14));
    onNewThread(() -> image.get().close());
  }

  @Test
  public void eitherSideMayBeClosedFirst() {
    Accelerator gpu = TestDevices.best();
    DeviceImage view;
    UMats.attach(gpu);
    try (PointerScope scope = new PointerScope()) {
      view = UMats.view(gpu, upload(filled(1)));
    }
    // OpenCV would give this one the buffer of the first, if that had been freed.
    try (view;
        UMat next = upload(filled(2))) {
      assertThat(view.download().toByteArray()).containsOnly(1);
    }

    DeviceImage image = gpu.upload(filled(3));
    _cl_mem memory = OpenClInterop.retainMemory(image);
    try (UMat matrix = UMats.view(image)) {
      image.close();
      awaitReferences(memory, 2);
      assertThat(bytesOf(matrix)).containsOnly(3);
    }
    awaitReferences(memory, 1);
    release(memory);
  }

  @Test
  public void aClosedAcceleratorReturnsItsLoansAndItsContext() {
    Accelerator gpu = Accelerator.open();
    _cl_context context = OpenClInterop.retainContext(gpu);
    try (PointerScope scope = new PointerScope()) {
      UMats.attach(gpu);
    }
    try (UMat matrix = upload(filled(5))) {
      DeviceImage view = UMats.view(gpu, matrix);
      assertThat(matrix.u().urefcount()).isEqualTo(2);
      gpu.close();
      assertThat(matrix.u().urefcount()).isEqualTo(1);
      assertThat(bytesOf(matrix)).containsOnly(5);
      assertThatIllegalStateException().isThrownBy(view::download);
      assertThatIllegalStateException().isThrownBy(() -> UMats.attach(gpu));
    }
    UMats.attach(TestDevices.best());
    awaitReferences(context, 1);
    release(context);
  }

  @Test
  public void whatOpenCvMapsIsNeverStale() {
    Accelerator gpu = TestDevices.best();
    UMats.attach(gpu);
    try (UMat matrix = upload(filled(1));
        DeviceImage view = UMats.view(gpu, matrix)) {
      for (int value = 2; value < 5; value++) {
        filled(value).copyTo(view);
        try (Mat mapped = matrix.getMat(ACCESS_RW)) {
          assertThat(mapped.ptr().get()).isEqualTo((byte) value);
          mapped.ptr().put((byte) 100);
          assertThatIllegalStateException()
              .isThrownBy(view::download)
              .withMessageContaining("getMat");
        }
        assertThat(view.download().sample(0, 0, 0)).isEqualTo(100);
      }
    }
  }

  @Test
  public void theCopyThatOpenCvKeepsOnTheHostIsNeverStale() {
    Accelerator gpu = TestDevices.best();
    UMats.attach(gpu);
    try (UMat matrix = upload(filled(1));
        DeviceImage view = UMats.view(gpu, matrix);
        Mat twos = Mats.copyOf(filled(2))) {
      // As on a discrete GPU, where the first getMat makes that copy and later uploads stop in it.
      matrix.u().flags(matrix.u().flags() | UMatData.COPY_ON_MAP);
      matrix.getMat(ACCESS_READ).close();
      twos.copyTo(matrix);
      assertThat(matrix.u().deviceCopyObsolete()).isTrue();
      onNewThread(() -> assertThat(view.download().toByteArray()).containsOnly(2));
      filled(3).copyTo(view);
      assertThat(bytesOf(matrix)).containsOnly(3);
    }
  }

  @Test
  public void matricesThatCannotBeSharedAreRefused() {
    Accelerator gpu = TestDevices.best();
    AtomicReference<UMat> unattached = new AtomicReference<>();
    onNewThread(() -> unattached.set(new UMat(4, 4, CV_8UC1)));
    try (Accelerator other = Accelerator.open();
        PointerScope scope = new PointerScope()) {
      UMats.attach(other);
      UMat foreign = new UMat(4, 4, CV_8UC1);
      refused(() -> UMats.view(gpu, foreign), "UMats.attach");
      refused(() -> UMats.view(gpu, unattached.get()), "UMats.attach");
      refused(() -> UMats.view(gpu, new UMat()), "empty");
      refused(() -> UMats.view(gpu, new UMat(4, 4, CV_16SC1)), "not supported");
      refused(() -> UMats.view(gpu, new Mat(64, 64, CV_8UC1).getUMat(ACCESS_READ)), "Mats.view");
      unattached.get().close();
      assertThatIllegalStateException().isThrownBy(() -> UMats.view(gpu, unattached.get()));
    }
  }

  private static HostImage filled(int value) {
    byte[] bytes = new byte[64 * 48];
    Arrays.fill(bytes, (byte) value);
    return HostImage.of(bytes, 64, 48, PixelFormat.GRAY8);
  }

  private static UMat upload(HostImage image) {
    UMat matrix = new UMat();
    try (Mat mat = Mats.copyOf(image)) {
      mat.copyTo(matrix);
    }
    return matrix;
  }

  private static byte[] bytesOf(UMat matrix) {
    try (Mat mat = new Mat()) {
      matrix.copyTo(mat);
      byte[] bytes = new byte[(int) (mat.total() * mat.elemSize())];
      mat.ptr().get(bytes);
      return bytes;
    }
  }

  private static long handleOf(DeviceImage image) {
    _cl_mem memory = OpenClInterop.retainMemory(image);
    release(memory);
    return memory.address();
  }

  private static void onNewThread(Runnable work) {
    Concurrently.run(1, thread -> work.run());
  }
}
