package org.oclvision.hog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.oclvision.hog.OpenCvHog.assertSameBoxes;
import static org.oclvision.hog.OpenCvHog.assertSameDescriptors;
import static org.oclvision.hog.OpenCvHog.assertSameWindows;

import java.util.List;
import java.util.stream.IntStream;
import org.oclvision.Accelerator;
import org.oclvision.AcceleratorOptions;
import org.oclvision.ChannelOrder;
import org.oclvision.DeviceImage;
import org.oclvision.HostImage;
import org.oclvision.PinnedImage;
import org.oclvision.PixelFormat;
import org.oclvision.SampleType;
import org.oclvision.Schedule;
import org.oclvision.hog.Windows.Corner;
import org.oclvision.testing.TestDevices;
import org.testng.annotations.Test;

/** The default geometry, on generated images. */
public class HogDetectorTest {
  private static final HogModel PEOPLE = HogModel.people();
  private static final HostImage SCENE = HogScenes.textured(335, 250, PixelFormat.BGR8, 1);
  private static final HogSearch EVERYTHING =
      HogSearch.builder().threshold(-100).scale(1.2).grouping(Grouping.none()).build();

  @Test(dataProviderClass = TestDevices.class, dataProvider = "schedules")
  public void stridesPaddingsAndListsMatchOpenCv(Schedule schedule) {
    OpenCvHog oracle = new OpenCvHog(PEOPLE);
    List<Corner> corners =
        List.of(new Corner(271, 122), new Corner(-8, -5), new Corner(13, 7), new Corner(13, 7));
    try (HogDetector detector = HogDetector.create(TestDevices.with(schedule), PEOPLE);
        HogExtractor extractor =
            HogExtractor.create(TestDevices.with(schedule), PEOPLE.geometry())) {
      for (Windows windows :
          List.of(
              Windows.all(),
              Windows.every(4, 6).padded(5, 3),
              Windows.every(16, 24).padded(400, 300),
              Windows.every(63, 37),
              Windows.at(corners).padded(8, 8))) {
        assertSameWindows(detector.score(SCENE, windows, -100), oracle.score(SCENE, windows, -100));
        Descriptors descriptors = extractor.describe(SCENE, windows);
        assertSameDescriptors(descriptors.values(), oracle.describe(SCENE, windows));
        ScoredWindow last = detector.score(SCENE, windows, -100).get(descriptors.count() - 1);
        assertThat(descriptors.corner(descriptors.count() - 1))
            .isEqualTo(new Corner(last.x(), last.y()));
      }
    }
  }

  @Test(dataProviderClass = TestDevices.class, dataProvider = "schedules")
  public void pyramidsMatchOpenCvAtAnySize(Schedule schedule) {
    OpenCvHog oracle = new OpenCvHog(PEOPLE);
    HogSearch padded = EVERYTHING.toBuilder().padding(32, 64).scale(2).build();
    try (HogDetector detector = HogDetector.create(TestDevices.with(schedule), PEOPLE)) {
      for (int[] size : new int[][] {{64, 128}, {65, 400}, {1030, 150}, {512, 512}}) {
        HostImage image = HogScenes.textured(size[0], size[1], PixelFormat.BGR8, size[0]);
        for (HogSearch search : List.of(EVERYTHING, padded)) {
          List<Detection> found = detector.detect(image, search);
          assertThat(found).isNotEmpty();
          assertSameBoxes(found, oracle.detect(image, search, 0, false), -100);
        }
      }
      HostImage dot = HogScenes.textured(1, 1, PixelFormat.BGR8, 1);
      assertThat(detector.detect(dot, EVERYTHING)).isEmpty();
      assertThat(detector.detect(dot, padded))
          .extracting(Detection::score)
          .containsExactly((double) (float) PEOPLE.bias());
    }
  }

  @Test
  public void everyChannelOrderAndPlaceGivesTheSameHits() {
    Accelerator device = TestDevices.best();
    try (HogDetector detector = HogDetector.create(device, PEOPLE);
        DeviceImage uploaded = device.upload(SCENE);
        PinnedImage pinned = device.allocatePinned(335, 250, PixelFormat.BGR8)) {
      List<Detection> colour = detector.detect(SCENE, EVERYTHING);
      List<Detection> grey = detector.detect(reordered(ChannelOrder.GRAY), EVERYTHING);
      assertThat(grey).hasSameSizeAs(colour).isNotEqualTo(colour);
      for (ChannelOrder order : ChannelOrder.values()) {
        assertThat(detector.detect(reordered(order), EVERYTHING))
            .as("%s", order)
            .isEqualTo(order.isGray() ? grey : colour);
      }
      SCENE.copyTo(pinned);
      assertThat(detector.detect(pinned, EVERYTHING)).isEqualTo(colour);
      assertThat(detector.detect(uploaded, EVERYTHING)).isEqualTo(colour);
      assertThat(detector.detect(uploaded.region(7, 9, 201, 150), EVERYTHING))
          .isEqualTo(detector.detect(SCENE.region(7, 9, 201, 150).copy(), EVERYTHING));
    }
  }

  @Test
  public void noHitIsDroppedAndBandsChangeNothing() {
    HostImage large = HogScenes.textured(1200, 900, PixelFormat.BGR8, 2);
    AcceleratorOptions small = AcceleratorOptions.builder().tune("hog.PASS_MEGABYTES", 1).build();
    try (Accelerator banded = Accelerator.open(small);
        HogDetector inBands = HogDetector.create(banded, PEOPLE);
        HogDetector whole = HogDetector.create(TestDevices.best(), PEOPLE)) {
      assertThat(whole.score(large, Windows.all(), -100)).hasSize(143 * 97);
      assertThat(inBands.detect(large, EVERYTHING)).isEqualTo(whole.detect(large, EVERYTHING));
    }
  }

  @Test
  public void thresholdIsInclusiveAndLevelsLimitThePyramid() {
    try (HogDetector detector = HogDetector.create(TestDevices.best(), PEOPLE)) {
      List<ScoredWindow> all = detector.score(SCENE, Windows.all(), Double.NEGATIVE_INFINITY);
      double best = all.stream().mapToDouble(ScoredWindow::score).max().orElseThrow();
      assertThat(detector.score(SCENE, Windows.all(), best)).hasSize(1);
      assertThat(detector.score(SCENE, Windows.all(), Math.nextUp(best))).isEmpty();
      assertThat(detector.detect(SCENE, EVERYTHING.toBuilder().levels(1).build()))
          .hasSameSizeAs(all);
    }
  }

  @Test
  public void threadsShareOneDetectorAndFramesAllocateNothing() {
    try (Accelerator device = Accelerator.open();
        HogDetector detector = HogDetector.create(device, PEOPLE)) {
      List<List<Detection>> alone =
          IntStream.range(0, 40).mapToObj(i -> detectInPart(detector, i)).toList();
      assertThat(IntStream.range(0, 40).parallel().mapToObj(i -> detectInPart(detector, i)))
          .containsExactlyElementsOf(alone);
      detector.detect(SCENE);
      var afterFirstFrame = device.usage();
      IntStream.range(0, 5).forEach(frame -> detector.detect(SCENE));
      assertThat(device.usage()).isEqualTo(afterFirstFrame);
    }
  }

  @Test
  public void oneWindowGivesAnArrayOfTheRightLength() {
    HostImage window = SCENE.region(30, 40, 64, 128);
    try (HogExtractor extractor = HogExtractor.create(TestDevices.best(), PEOPLE.geometry())) {
      float[] descriptor = extractor.describe(window);
      assertThat(descriptor).hasSize(3780);
      assertSameDescriptors(descriptor, new OpenCvHog(PEOPLE).describe(window, Windows.all()));
      assertThatIllegalArgumentException()
          .isThrownBy(() -> extractor.describe(SCENE))
          .withMessageContaining("not one window of 64x128");
    }
  }

  /**
   * OpenCV keeps its first clip value, so the clipped block is worked out from an unclipped one.
   */
  @Test
  public void secondClipValueTakesEffect() {
    HostImage window = SCENE.region(30, 40, 64, 128);
    HogGeometry.Builder geometry = PEOPLE.geometry().toBuilder();
    try (HogExtractor free = HogExtractor.create(TestDevices.best(), geometry.clip(1).build());
        HogExtractor low = HogExtractor.create(TestDevices.best(), geometry.clip(0.05).build())) {
      float[] block = free.describe(window);
      double length = Math.sqrt(IntStream.range(0, 36).mapToDouble(i -> block[i] * block[i]).sum());
      double unscale = 0.001 / (1 - length);
      double[] clipped =
          IntStream.range(0, 36).mapToDouble(i -> Math.min(block[i] * unscale, 0.05)).toArray();
      double norm =
          Math.sqrt(IntStream.range(0, 36).mapToDouble(i -> clipped[i] * clipped[i]).sum());
      float[] actual = low.describe(window);
      for (int i = 0; i < 36; i++) {
        assertThat(Math.abs(actual[i] - clipped[i] / (norm + 0.001))).isLessThan(2e-4);
      }
    }
  }

  @Test
  public void badRequestsAreRefusedByName() {
    HogDetector detector = HogDetector.create(TestDevices.best(), PEOPLE);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> detector.detect(HostImage.allocate(99, 199, PixelFormat.GRAY16)))
        .withMessageContaining("8-bit");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> detector.score(SCENE, Windows.at(List.of(new Corner(272, 0))), 0))
        .withMessageContaining("(272, 0) is not inside");
    assertThatIllegalArgumentException()
        .isThrownBy(
            () ->
                detector.detect(SCENE, HogSearch.builder().scale(1.00001).levels(1 << 30).build()))
        .withMessageContaining("4096 levels");
    assertThatIllegalArgumentException().isThrownBy(() -> HogSearch.builder().scale(0.9));
    assertThatIllegalArgumentException().isThrownBy(() -> HogSearch.builder().stride(0, 8));
    assertThatIllegalArgumentException().isThrownBy(() -> HogSearch.builder().padding(-1, 0));
    detector.close();
    detector.close();
    assertThatIllegalStateException()
        .isThrownBy(() -> detector.detect(SCENE))
        .withMessage("the HOG detector is closed");
  }

  private static List<Detection> detectInPart(HogDetector detector, int part) {
    return detector.detect(SCENE.region(part, 0, 100 + 3 * part, 140 + part), EVERYTHING);
  }

  private static HostImage reordered(ChannelOrder order) {
    byte[] bgr = SCENE.toByteArray();
    byte[] samples = new byte[bgr.length / 3 * order.count()];
    for (int pixel = 0; pixel < bgr.length / 3; pixel++) {
      int at = pixel * order.count();
      if (order.alpha() >= 0) {
        samples[at + order.alpha()] = (byte) (pixel * 37);
      }
      samples[at + order.blue()] = bgr[3 * pixel];
      samples[at + order.red()] = bgr[3 * pixel + 2];
      samples[at + order.green()] = bgr[3 * pixel + 1];
    }
    return HostImage.of(samples, 335, 250, new PixelFormat(order, SampleType.UINT8));
  }
}
