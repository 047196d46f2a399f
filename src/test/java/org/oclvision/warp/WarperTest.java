package org.oclvision.warp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.within;
import static org.oclvision.PixelFormat.BGR8;
import static org.oclvision.PixelFormat.GRAY16;
import static org.oclvision.PixelFormat.GRAY8;
import static org.oclvision.PixelFormat.GRAY_FLOAT;
import static org.oclvision.testing.Refusals.refused;
import static org.oclvision.testing.TestImages.noise;
import static org.oclvision.warp.Interpolation.AREA;
import static org.oclvision.warp.Interpolation.CUBIC;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.oclvision.Accelerator;
import org.oclvision.DeviceImage;
import org.oclvision.HostImage;
import org.oclvision.PinnedImage;
import org.oclvision.Schedule;
import org.oclvision.testing.Concurrently;
import org.oclvision.testing.TestDevices;
import org.testng.annotations.AfterClass;
import org.testng.annotations.BeforeClass;
import org.testng.annotations.Test;

public class WarperTest {
  private static final Warp TURN = Warp.rotate(30).interpolation(CUBIC);
  private Warper warper;

  @BeforeClass
  public void open() {
    warper = Warper.create(TestDevices.best());
  }

  @AfterClass
  public void close() {
    warper.close();
  }

  @Test(dataProviderClass = TestDevices.class, dataProvider = "schedules")
  public void theDestinationMayBeTheSourceOrOverlapIt(Schedule schedule) {
    Accelerator device = TestDevices.with(schedule);
    HostImage image = noise(640, 301, BGR8, 1);
    try (Warper own = Warper.create(device);
        DeviceImage resident = device.upload(image);
        PinnedImage pinned = device.allocatePinned(640, 301, BGR8)) {
      byte[] expected = own.apply(TURN, image).toByteArray();
      HostImage direct = HostImage.of(ByteBuffer.allocateDirect(expected.length), 640, 301, BGR8);
      for (HostImage same : List.of(image.copy(), direct, pinned)) {
        image.copyTo(same);
        own.apply(TURN, same, same);
        assertThat(same.toByteArray()).isEqualTo(expected);
      }
      own.apply(TURN, resident, resident);
      assertThat(resident.download().toByteArray()).isEqualTo(expected);

      image.copyTo(resident);
      own.apply(TURN, resident.region(0, 0, 400, 200), resident.region(90, 40, 400, 200));
      assertThat(resident.region(90, 40, 400, 200).download().toByteArray())
          .isEqualTo(own.apply(TURN, image.region(0, 0, 400, 200)).toByteArray());
    }
  }

  @Test
  public void chainsStayOnTheDevice() {
    Accelerator device = TestDevices.best();
    HostImage image = noise(200, 150, BGR8, 2);
    try (DeviceImage first = device.upload(image);
        DeviceImage second = warper.apply(TURN, first)) {
      var stages = device.time(() -> warper.apply(TURN, second, first)).stages();
      assertThat(stages).containsOnlyKeys("warp");
      assertThat(first.download().toByteArray())
          .isEqualTo(warper.apply(TURN, warper.apply(TURN, image)).toByteArray());
    }
  }

  @Test
  public void rightAnglesMovePixelsUnchanged() {
    HostImage image = noise(70, 33, BGR8, 3);
    HostImage turned = warper.apply(Warp.rotateToFit(90).interpolation(CUBIC), image);
    assertThat(List.of(turned.width(), turned.height())).containsExactly(33, 70);
    for (int i = 0; i < 70 * 33; i++) {
      assertThat(turned.sample(i / 70, 69 - i % 70, 1)).isEqualTo(image.sample(i % 70, i / 70, 1));
    }
    assertThat(warper.apply(Warp.rotateToFit(-450).interpolation(CUBIC), turned).toByteArray())
        .isEqualTo(image.toByteArray());
  }

  @Test
  public void floatsThatOnlyMoveKeepTheirGapsToThemselves() {
    float nan = Float.NaN;
    float far = Float.POSITIVE_INFINITY;
    HostImage image = HostImage.of(new float[] {1, nan, 3, 4, 5, far}, 3, 2, GRAY_FLOAT);
    assertThat(warper.apply(Warp.rotateToFit(90).interpolation(CUBIC), image).toFloatArray())
        .containsExactly(3, far, nan, 5, 1, 4);
    Warp shift = Warp.matrix(1, 0, 1, 0, 1, 0).border(Border.constant(nan));
    assertThat(warper.apply(shift, image).toFloatArray()).containsExactly(nan, 1, nan, nan, 4, 5);
    assertThat(warper.apply(Warp.resize(3, 2), image).toFloatArray())
        .containsExactly(image.toFloatArray());
  }

  @Test
  public void aFittedCanvasHoldsTheWholeSource() {
    HostImage image = noise(100, 60, GRAY_FLOAT, 4);
    HostImage turned = warper.apply(Warp.rotateToFit(30), image);
    assertThat(List.of(turned.width(), turned.height())).containsExactly(117, 102);
    assertThat(sum(turned)).isCloseTo(sum(image), within(sum(image) / 500));
  }

  @Test
  public void matricesMapTheSourceToTheDestination() {
    HostImage image = noise(40, 30, GRAY16, 5);
    HostImage moved = warper.apply(Warp.matrix(1, 0, 7, 0, 1, 3).size(47, 33), image);
    assertThat(moved.region(7, 3, 40, 30).toByteArray()).isEqualTo(image.toByteArray());
    assertThat(moved.region(0, 0, 7, 33).toByteArray()).containsOnly(0);
  }

  /** OpenCV issue 26860. */
  @Test
  public void takesImagesThatAreTooWideForOpenCv() {
    HostImage image = noise(32_767, 2, GRAY8, 6);
    assertThat(warper.apply(Warp.matrix(1, 0, 0, 0, 1, 0), image).toByteArray())
        .isEqualTo(image.toByteArray());
  }

  /** OpenCV issues 25937 and 5819. */
  @Test
  public void keepsSmallShifts() {
    HostImage row = HostImage.of(new float[] {0, 1000, 1000}, 3, 1, GRAY_FLOAT);
    for (float shift : new float[] {0.01f, 0.02f, 0.3f}) {
      Warp byMaps =
          Warp.remap(
              HostImage.of(new float[] {shift}, 1, 1, GRAY_FLOAT),
              HostImage.allocate(1, 1, GRAY_FLOAT));
      for (Warp warp : List.of(byMaps, Warp.inverseMatrix(1, 0, shift, 0, 1, 0))) {
        assertThat(warper.apply(warp, row).sample(0, 0, 0)).isCloseTo(1000 * shift, within(1e-3f));
      }
    }
  }

  /** OpenCV issue 21060. */
  @Test
  public void areaIsNeverSilentlyLinear() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Warp.matrix(0.23, 0, 0, 0, 0.23, 0).interpolation(AREA))
        .withMessageContaining("resize by area first");
  }

  @Test
  public void anyMultipleOfAHomographyIsTheSameWarp() {
    HostImage image = noise(40, 30, BGR8, 7);
    double[] values = {1, 0.1, 2, 0.05, 1, -1, 0.001, 0.002, 1};
    for (int exponent : new int[] {-400, 400}) {
      double[] scaled = Arrays.stream(values).map(value -> Math.scalb(value, exponent)).toArray();
      assertThat(warper.apply(Warp.matrix(scaled), image).toByteArray())
          .isEqualTo(warper.apply(Warp.matrix(values), image).toByteArray());
    }
  }

  @Test
  public void refusesWhatCannotBeDone() {
    HostImage image = noise(8, 8, BGR8, 7);
    refused(() -> Warp.matrix(1, 2, 3, 2, 4, 5), "singular");
    refused(() -> Warp.inverseMatrix(0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9), "singular");
    refused(() -> Warp.matrix(1, 0, Double.NaN, 0, 1, 0), "not finite");
    refused(() -> Warp.matrix(1, 0, 0, 1), "6 or 9");
    refused(() -> Warp.rotate(Double.POSITIVE_INFINITY), "finite");
    refused(() -> Warp.resize(0, 5), "sides");
    refused(() -> Warp.remap(image), "float channel");
    refused(() -> warper.apply(Warp.resize(4, 4), image, image), "makes 4x4");
    refused(() -> warper.apply(TURN, image, noise(8, 8, GRAY8, 1)), "the destination is");
    refused(() -> warper.apply(TURN.border(Border.constant(256)), image), "out of range");
    refused(() -> warper.apply(TURN.border(Border.constant(1, 2)), image), "does not fit");
    refused(() -> warper.apply(TURN.border(Border.TRANSPARENT), image), "destination");
  }

  @Test(dataProviderClass = TestDevices.class, dataProvider = "schedules")
  public void servesManyThreadsUntilItIsClosed(Schedule schedule) {
    Warper shared = Warper.create(TestDevices.with(schedule));
    HostImage image = noise(700, 500, BGR8, 8);
    byte[] expected = shared.apply(TURN, image).toByteArray();
    Concurrently.run(
        6, thread -> assertThat(shared.apply(TURN, image).toByteArray()).isEqualTo(expected));
    shared.close();
    shared.close();
    assertThatIllegalStateException().isThrownBy(() -> shared.apply(TURN, image));
  }

  private static double sum(HostImage image) {
    double sum = 0;
    for (float sample : image.toFloatArray()) {
      sum += sample;
    }
    return sum;
  }
}
